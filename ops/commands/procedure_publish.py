"""`claimledger procedure publish`."""

from pathlib import Path

import click

from claimledger.ops.options import by_option, home_option
from claimledger.ops.terminal import say
from claimledger.streams import Client
from claimledger.validators import Procedure

_NEXT = {
    "untested": "It is in force, and has no fixtures.",
    "passed": "It is in force: its fixtures have passed.",
    "awaiting_fixtures": "It is not in force until its fixtures pass: run `claimledger procedure test`.",
    "failed_fixtures": "It is not in force: its fixtures have failed.",
    "disabled": "It is disabled: see `claimledger procedure enable`.",
}


@click.command("publish")
@home_option
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@by_option
def command(home: Path | None, file: Path, by: str) -> None:
    """Put a version on the topic. A version never changes afterwards; the same text again does nothing."""
    procedure = Procedure.load(file)
    with Client(home=home) as client:
        news = "Published" if client.publish_procedure(procedure, by) else "Already published:"
        say(f"{news} {procedure.id} version {procedure.version}. {_NEXT[client.catalog().standing(procedure)]}")
