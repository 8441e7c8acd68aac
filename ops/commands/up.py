"""`claimledger up`"""

from contextlib import suppress
from pathlib import Path

import click

from claimledger.ops.demo.place import take_over
from claimledger.ops.local.home import occupied
from claimledger.ops.local.stack import running_stack
from claimledger.ops.local.supervisor import stop_signals_interrupt
from claimledger.ops.logs import without_secrets
from claimledger.ops.options import home_option
from claimledger.ops.terminal import say, warn
from claimledger.streams.settings import Settings


@click.command("up")
@click.option("--port", type=click.IntRange(1, 65535), help="The console's port. Default: a free one, kept next time.")
@home_option
def command(port: int | None, home: Path | None) -> None:
    """Run everything in the foreground, until Ctrl-C.

    Starts Apache Kafka and Redis on loopback unless CLAIMLEDGER_KAFKA or CLAIMLEDGER_REDIS names your own, fetching
    them the first time. Then runs a worker and the console, and restarts whatever exits. Data stays in the home.
    Once ready, it writes services.json there, which is how other commands find it.
    """
    home = Settings.load(home).home
    with stop_signals_interrupt(), suppress(KeyboardInterrupt), occupied(home):
        if take_over(home):
            warn("this home holds the demo's sample runs, and consumers will see their verdicts")
        with running_stack(Settings.load(home), port) as stack:
            say("claimledger is up. Ctrl-C stops it.", bold=True)
            say(f"  console  {stack.settings.console_url}  (to sign in: claimledger users link)")
            say(f"  kafka    {stack.settings.kafka}")
            say(f"  redis    {without_secrets(stack.settings.require('redis'))}")
            say(f"  home     {home}")
            stack.supervisor.tend_for_ever()
