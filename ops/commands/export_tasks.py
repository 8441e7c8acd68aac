"""`claimledger export-tasks`: reviews and escaped verdicts as tasks for `claimledger eval`."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

import click

from claimledger.ledger.filters import VerdictFilter
from claimledger.ops.options import home_option
from claimledger.ops.server.client import open_ledger
from claimledger.ops.task_export import (
    ESCAPED,
    Label,
    NoLabelError,
    label_from,
    replays_alike,
    task_line,
    without_withheld,
)
from claimledger.ops.terminal import counted, warn
from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.outputs import VerdictEvent
from claimledger.streams import Client
from claimledger.streams.kafka import Reader
from claimledger.validators import Procedure

_READ_BACK_AT_ONCE = 500

Labelled = tuple[VerdictEvent, Label]


@click.command()
@click.option("--procedure", "procedure_id", metavar="ID", help="Only this procedure: its id, or its file.")
@click.option("--version", help="Only verdicts made under this version.")
@click.option("--run", "run_id", metavar="ID", help="Only this run.")
@click.option("--escaped", metavar="VERDICT_ID", multiple=True, help="Also this verified verdict, which was false.")
@click.option("--keep-withheld", is_flag=True, help="Write whole records. The file is then as sensitive as they are.")
@click.option("-o", "--output", metavar="FILE", default="-", help="A new file to write. Default: standard output.")
@home_option
def command(
    procedure_id: str | None,
    version: str | None,
    run_id: str | None,
    escaped: tuple[str, ...],
    keep_withheld: bool,
    output: str,
    home: Path | None,
) -> None:
    """Write each reviewed verdict as a task for `claimledger eval`, with its record and response from Kafka.

    Withheld values are replaced by a placeholder, unless you ask to keep them.
    """
    if output != "-" and os.path.lexists(output):
        raise ClaimledgerError(f"{output} exists already. Name another file with --output.")
    if procedure_id and procedure_id.lower().endswith(".md") and Path(procedure_id).is_file():
        procedure_id = Procedure.load(procedure_id).id
    client = Client(home=home)
    wanted = VerdictFilter(
        scope="all", kind="answer", reviewed=True, procedure_id=procedure_id, version=version, run_id=run_id
    )
    left_out: Counter[str] = Counter()
    labelled = _labelled(client, wanted, escaped, left_out)
    written = 0
    with nullcontext(sys.stdout) if output == "-" else open(output, "x", opener=_private) as file:
        for line in _lines(client, labelled, keep_withheld, left_out):
            file.write(line)
            written += 1
    for reason, count in left_out.items():
        warn(f"Left out {counted(count, 'verdict')}: {reason}.")
    if len(ids := {event.procedure_id or "" for event, _ in labelled}) > 1:
        warn(f"`eval` takes one procedure, and these tasks are of {', '.join(sorted(ids))}. --procedure picks one.")
    warn(f"Wrote {counted(written, 'task')}.")


def _labelled(
    client: Client, wanted: VerdictFilter, escaped: tuple[str, ...], left_out: Counter[str]
) -> list[Labelled]:
    labelled = []
    with open_ledger(client.settings) as ledger:
        for verdict_id in dict.fromkeys(escaped):
            named = ledger.verdict(verdict_id)
            if named is None or named.event.status != "verified":
                raise ClaimledgerError(f"The ledger holds no verified verdict {verdict_id!r}.")
            labelled.append((named.event, ESCAPED))
        for stored in ledger.each_verdict(wanted):
            try:
                if stored.event.verdict_id not in escaped:
                    labelled.append((stored.event, label_from(stored.event, stored.reviews)))
            except NoLabelError as error:
                left_out[str(error)] += 1
    return labelled


def _lines(client: Client, labelled: list[Labelled], keep_withheld: bool, left_out: Counter[str]) -> Iterator[str]:
    catalog = client.catalog()
    for event, label, record, response in _with_inputs(client, labelled, left_out):
        procedure = catalog.get(event.procedure_id or "", event.procedure_version or "")
        if procedure is None or response.error or response.response is None:
            left_out["no answer was checked"] += 1
            continue
        try:
            payload = record.payload if keep_withheld else without_withheld(procedure, record.payload)
        except UnreadableError:
            left_out["the record is unreadable"] += 1
            continue
        if replays_alike(procedure, record.payload, payload, response.response):
            yield task_line(event, label, payload, response.response)
        else:
            left_out["the findings depend on withheld values, so the task needs --keep-withheld"] += 1


def _with_inputs(
    client: Client, labelled: list[Labelled], left_out: Counter[str]
) -> Iterator[tuple[VerdictEvent, Label, Record, Response]]:
    codec, remaining = client.broker.codec, iter(labelled)
    with Reader(client.broker) as reader:
        while chunk := list(islice(remaining, _READ_BACK_AT_ONCE)):
            positions = [at for event, _ in chunk for at in (event.record_position, event.response_position) if at]
            messages = reader.read_back(positions)
            for event, label in chunk:
                try:
                    record = codec.decode_as(Record, messages[str(event.record_position)].value)
                    response = codec.decode_as(Response, messages[str(event.response_position)].value)
                except (KeyError, UnreadableError):
                    left_out["Kafka no longer has the record or the response"] += 1
                    continue
                if (record.digest(), response.digest()) == (event.record_digest, event.response_digest):
                    yield event, label, record, response
                else:
                    left_out["what Kafka has at that position is not what was judged"] += 1


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
