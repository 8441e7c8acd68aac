"""`claimledger serve`"""

import sys
from pathlib import Path

import click

from claimledger.ops import logs
from claimledger.ops.options import home_option
from claimledger.streams.settings import Settings


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port.")
@home_option
def command(host: str, port: int, home: Path | None) -> None:
    """Write the ledger, and serve the console, the API and /metrics.

    Runs until interrupted, and waits out outages of Kafka and ClickHouse. For a link that signs you in, run
    `claimledger users link`. It speaks plain HTTP: beyond loopback, put it behind a proxy that adds TLS.
    """
    from claimledger.ops.server.serving import serve  # slow to import, and `--help` does not need it

    settings = Settings.load(home)
    logs.configure(logs.secrets_in(settings))
    if not serve(settings, host, port):
        sys.exit(2)
