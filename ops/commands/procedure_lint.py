"""`claimledger procedure lint`: hold a procedure against real records."""

import sys
from collections import Counter
from pathlib import Path

import click

from claimledger.ops.files.options import FILE, FORMS, id_field_option
from claimledger.ops.files.records import read_records
from claimledger.ops.files.row import BadLine
from claimledger.ops.files.text import name_of
from claimledger.ops.options import home_option
from claimledger.ops.terminal import counted, say, warn
from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.validators import Procedure
from claimledger.validators.lint import Lint, Remark


@click.command()
@click.argument("path", metavar="PROCEDURE", type=click.Path(dir_okay=False))
@click.option("--records", type=FILE, help=f"A sample of alerts: {FORMS} Without it, the procedure is only loaded.")
@id_field_option
@click.option("--strict", is_flag=True, help="Exit with 1 if there is any warning.")
@home_option
def command(path: str, records: str | None, id_field: str | None, strict: bool, home: Path | None) -> None:
    """Warn of paths that match nothing, booleans that are sometimes null, and extractions that are empty."""
    procedure = Procedure.load(path)
    name = f"{procedure.id} version {procedure.version}"
    if records is None:
        say(f"{name} loads. Give --records to hold it against real alerts.")
        return
    lint = Lint(procedure)
    ids: Counter[str] = Counter()
    for line in read_records(records, id_field):
        if isinstance(line, BadLine):
            warn(line.message)
            continue
        ids[line.record_id] += 1
        try:
            lint.add(line.payload)
        except UnreadableError as error:
            warn(f"{name_of(records)}, line {line.line}: {error}")
    if not lint.records:
        raise ClaimledgerError(f"{name_of(records)} holds no record that can be read.")
    remarks = lint.remarks()
    if repeated := sum(count for count in ids.values() if count > 1):
        why = f"{repeated:,} of {lint.records:,} records share an id with another. Name a unique field with --id-field."
        remarks.append(Remark("repeated_id", id_field or "id", why))
    for remark in remarks:
        say(f"{remark.code}: {remark.path}", "yellow")
        say(f"  {remark.message}")
    say(f"{name}: {counted(len(remarks), 'warning')} on {counted(lint.records, 'record')}.", bold=True)
    sys.exit(1 if strict and remarks else 0)
