"""`claimledger check`: verify answers from files. It needs no service, and loads no code for one."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from claimledger.ops.files.options import FILE, id_field_option, procedure_option, records_option
from claimledger.ops.files.pairs import Pair, Pairs, read_pairs
from claimledger.ops.files.repeats import repeats
from claimledger.ops.options import home_option
from claimledger.ops.reports.verdicts import format_option, print_verdicts
from claimledger.ops.terminal import progress, warn
from claimledger.schemas.verdict import Verdict, unjudged
from claimledger.validators import Procedure
from claimledger.validators.pairs import no_record, no_response, verify_pair, with_finding


@click.command()
@procedure_option
@records_option
@click.option("--responses", required=True, type=FILE, help="The model's answers, each with a record_id.")
@id_field_option
@format_option
@home_option
def command(
    procedure_path: str, records: str, responses: str, id_field: str | None, form: str, home: Path | None
) -> None:
    """Verify a model's answers against their alerts, from files.

    A record is {"record_id": ..., "payload": {...}} or a bare alert. A response is {"record_id": ..., "response":
    ...}. Exits with 0 if all are verified, 1 if something needs a person, and 2 if it could not run.
    """
    procedure = Procedure.load(procedure_path)
    with read_pairs(records, responses, id_field) as pairs:
        all_verified = print_verdicts(_verdicts(procedure, pairs), form)
    sys.exit(0 if all_verified else 1)


def _verdicts(procedure: Procedure, pairs: Pairs) -> Iterator[tuple[str | None, Verdict]]:
    """One for each id, and one for each unreadable line that an id's verdict does not account for."""
    for bad in pairs.bad_lines():
        if bad.record_id is None:
            yield None, unjudged(bad.finding)
    with progress("Checking", len(pairs)) as show:
        for done, pair in enumerate(pairs, start=1):
            verdict = _verdict(procedure, pair)
            for bad in pair.bad_lines:
                if pair.records and pair.responses:
                    yield None, unjudged(bad.finding)
                else:
                    verdict = with_finding(verdict, bad.finding)
            yield pair.record_id, verdict
            show(done)


def _verdict(procedure: Procedure, pair: Pair) -> Verdict:
    conflicts = []
    for repeat in repeats(pair):
        if repeat.conflicts:
            conflicts.append(repeat.finding)
        else:
            warn(repeat.message)
    if conflicts:
        return unjudged(*conflicts, response=pair.last_response.response if pair.responses else None)
    if pair.records and pair.responses:
        return verify_pair(procedure, pair.records[0].payload, pair.last_response.event("file"))
    if pair.responses:
        return no_record(pair.last_response.response)
    return no_response() if pair.records else unjudged()
