"""`claimledger demo`"""

from contextlib import suppress
from pathlib import Path

import click

from claimledger.ops.auth.local import sign_in_link
from claimledger.ops.demo.night import send_night
from claimledger.ops.demo.outcome import await_outcome
from claimledger.ops.demo.place import demo_settings
from claimledger.ops.demo.summary import print_summary
from claimledger.ops.local.stack import running_stack
from claimledger.ops.local.supervisor import stop_signals_interrupt
from claimledger.ops.options import home_option
from claimledger.ops.terminal import say


@click.command("demo")
@click.option("--keep", is_flag=True, help="Leave the console open, and print a link that signs you in.")
@home_option
def command(keep: bool, home: Path | None) -> None:
    """Send a sample night of alerts through Kafka, and show what became of each.

    The alerts and the model's answers are made up; no model is called. They never mix with your own: the demo uses
    the folder `demo` in the home, unless you name a new home for it. With CLAIMLEDGER_KAFKA or CLAIMLEDGER_REDIS
    set, it uses those services under a prefix of its own, and removes its topics and keys afterwards.
    """
    with stop_signals_interrupt(), demo_settings(home) as settings, running_stack(settings) as stack:
        click.echo("Sending the sample night, and waiting for its deadline ...\n", err=True)
        print_summary(await_outcome(stack, send_night(stack.settings)))
        say()
        if not keep:
            say("To review these in the console: claimledger demo --keep")
            return
        with suppress(KeyboardInterrupt):
            say("The console is open until Ctrl-C. This link signs you in, once:", bold=True)
            say(f"  {sign_in_link(settings.home, str(stack.settings.console_url))}")
            say(f"Other commands find the demo with --home {settings.home}")
            stack.supervisor.tend_for_ever()
