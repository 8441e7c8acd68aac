"""`claimledger init`: write a starter procedure from a sample of alerts."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import click

from claimledger.ops.files.options import FILE, FORMS, id_field_option
from claimledger.ops.files.records import read_records
from claimledger.ops.files.row import BadLine
from claimledger.ops.files.text import name_of
from claimledger.ops.options import home_option
from claimledger.ops.starter import starter_procedure
from claimledger.ops.terminal import counted, say, warn
from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.validators import Procedure
from claimledger.validators.record.places import Place
from claimledger.validators.record.view import View

_SAMPLE_SIZE = 2000


@click.command()
@click.argument("sample", metavar="[ALERTS]", type=FILE, required=False)
@click.option("--records", type=FILE, help=f"The same as ALERTS: {FORMS}")
@click.option("-o", "--output", metavar="FILE", default="procedure.md", show_default=True, help="- prints it.")
@click.option("--id", "procedure_id", help="The procedure's id. Default: from the name of the alerts' file.")
@click.option("--author", default="you@example.com", show_default=True, help="As they sign in to the console.")
@id_field_option
@home_option
def command(
    sample: str | None,
    records: str | None,
    output: str,
    procedure_id: str | None,
    author: str,
    id_field: str | None,
    home: Path | None,
) -> None:
    """Write a starter procedure from the first 2,000 alerts of a file.

    It suggests which fields to withhold from the model, and which an attacker could write. It never overwrites a file.
    """
    path = sample or records
    if path is None or (sample and records):
        raise click.UsageError("Give one file of alerts.")
    roots = islice(_roots(path, id_field), _SAMPLE_SIZE)
    first = next(roots, None)
    if first is None:
        raise ClaimledgerError(f"{name_of(path)} holds no record that can be read.")
    stem = re.sub(r"\W+", "-", Path(path).name.split(".")[0].lower()).strip("-")
    text = starter_procedure(chain([first], roots), procedure_id or f"{stem or 'alert'}-triage", author)
    procedure = Procedure.parse(text)
    if output == "-":
        click.echo(text, nl=False)
        return
    try:
        with open(output, "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise ClaimledgerError(f"{output} exists already. Name another file with --output.") from None
    withheld, scanned = counted(len(procedure.withheld), "field"), len(procedure.attacker_writable)
    say(f"Wrote {output}, with {withheld} withheld and {scanned} scanned for planted instructions.")
    say("Read both lists, put in your own verdicts and instructions, and then run:")
    say(f"  claimledger procedure lint {output} --records {path}")


def _roots(path: str, id_field: str | None) -> Iterator[Place]:
    for line in read_records(path, id_field):
        if isinstance(line, BadLine):
            warn(line.message)
            continue
        try:
            yield View(line.payload, fields=None, withheld=(), max_items=None).root
        except UnreadableError as error:
            warn(f"{name_of(path)}, line {line.line}: {error}")
