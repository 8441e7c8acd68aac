"""What `procedure disable` and `procedure enable` share."""

from pathlib import Path
from typing import Literal

import click

from claimledger.ops.options import by_option, home_option
from claimledger.ops.terminal import say
from claimledger.schemas.inputs import ProcedureEvent
from claimledger.streams import Client


def switch_command(name: str, action: Literal["disabled", "enabled"], about: str) -> click.Command:
    @click.command(name, help=about)
    @home_option
    @click.argument("procedure_id", metavar="ID")
    @click.option("--version", help="Only this version. Default: the whole procedure.")
    @click.option("--note", help="Why; kept in the procedure's history.")
    @by_option
    def command(home: Path | None, procedure_id: str, version: str | None, note: str | None, by: str) -> None:
        with Client(home=home) as client:
            client.procedure(procedure_id, version)
            client.send(ProcedureEvent(action=action, procedure_id=procedure_id, version=version, note=note, by=by))
            client.flush()
            catalog = client.catalog()
        say(f"{action.title()} {procedure_id}" + (f" version {version}." if version else "."))
        for each in catalog.versions(procedure_id):
            say(f"  version {each.procedure.version}: {catalog.standing(each.procedure).replace('_', ' ')}")

    return command
