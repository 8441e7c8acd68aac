"""`claimledger rejudge`: a stored run under another version of its procedure."""

import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from claimledger.ops import judging
from claimledger.ops.options import home_option
from claimledger.ops.terminal import counted, print_json, print_table, progress, say
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Record
from claimledger.schemas.limits import MAX_ID_LENGTH
from claimledger.schemas.verdict import Verdict
from claimledger.streams import Client, Settings
from claimledger.streams.judge.attempts import final_response
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.rejudge import Move, Side, moves, new_run
from claimledger.streams.judge.stored_run import StoredRun, read_run, require_records
from claimledger.streams.judge.threads import each
from claimledger.validators import Procedure
from claimledger.validators.pairs import verify_pair


@click.command()
@click.option("--run", "run_id", metavar="ID", required=True, help="The run whose records are judged again.")
@click.option("--procedure", "name", metavar="FILE|ID", required=True, help="A file, or a published procedure's id.")
@judging.version_option
@click.option("--as", "new_id", metavar="ID", help="The new run's id. Default: <run>-rejudge-<version>.")
@click.option("--dry-run", is_flag=True, help="Try a draft: call the model, and publish nothing.")
@click.option("--stored-answers", is_flag=True, help="With --dry-run: check the old answers, and call no model.")
@judging.model_options
@judging.wait_option
@judging.format_option
@home_option
def command(
    run_id: str,
    name: str,
    version: str | None,
    new_id: str | None,
    dry_run: bool,
    stored_answers: bool,
    wait_seconds: float,
    form: str,
    home: Path | None,
    **flags: Any,
) -> None:
    """Judge a run's records again under another version, as a new run, and show which verdicts moved.

    A file is published first, which puts it in force, unless this is a dry run. The same command again goes on where
    it stopped. Exits with 0 when every record was judged, whether or not any moved, and otherwise with 2.
    """
    if stored_answers and not dry_run:
        raise click.UsageError("--stored-answers needs --dry-run: those answers were given under other text")
    settings = Settings.load(home)
    options = judging.judge_options(settings, flags)
    judging.show_warnings(options)
    procedure = judging.find_procedure(settings, name, version)
    new_id = new_id or f"{run_id}-rejudge-{procedure.version}"
    if new_id == run_id or len(new_id) > MAX_ID_LENGTH:
        raise ClaimledgerError(f"the new run needs an id of its own, of at most {MAX_ID_LENGTH} characters: see --as")
    client = Client(settings)
    if not dry_run:
        client.broker.ensure_topics()
    stored = read_run(client.broker, run_id)
    run, records = new_run(stored, require_records(stored, procedure.id), procedure, new_id)

    verdicts: Mapping[str, Verdict]
    if stored_answers:
        verdicts = _check_stored(procedure, stored, records)
    elif dry_run:
        verdicts = _try_draft(Model(options), procedure, records)
    else:
        verdicts = judging.judge_run(client, options, procedure, run, records, wait_seconds)

    found = moves(stored, records, verdicts)
    counts = Counter(move.change for move in found)
    report = {
        "run_id": None if dry_run else new_id,
        "rejudges": run_id,
        "procedure_id": procedure.id,
        "version": procedure.version,
        **{change: counts[change] for change in ("moved", "same", "not_judged")},
        "left_out": max(len(stored.records), stored.declared.found if stored.declared else 0) - len(records),
    }
    if form == "json":
        print_json(report | {"records": [move.model_dump() for move in found]})
    else:
        _print(report, found)
    sys.exit(2 if counts["not_judged"] else 0)


def _try_draft(model: Model, procedure: Procedure, records: list[Record]) -> dict[str, Verdict]:
    def judge(record: Record) -> tuple[str, Verdict]:
        return record.record_id, verify_pair(procedure, record.payload, final_response(model, procedure, record))

    verdicts: dict[str, Verdict] = {}
    with progress("Judging", len(records)) as update:
        for record_id, verdict in each(judge, records, model.options.concurrency):
            verdicts[record_id] = verdict
            update(len(verdicts))
    return verdicts


def _check_stored(procedure: Procedure, stored: StoredRun, records: list[Record]) -> dict[str, Verdict]:
    return {
        record.record_id: verify_pair(procedure, record.payload, response.model_copy(update={"procedure_digest": None}))
        for record in records
        if (response := stored.responses.get(record.record_id))
    }


def _print(report: dict[str, Any], found: list[Move]) -> None:
    rows = [
        (move.record_id, _brief(move.old), _brief(move.new), move.reviewer_verdict or "")
        for move in found
        if move.change != "same"
    ]
    if rows:
        print_table(["Record", "Old", f"New (version {report['version']})", "Reviewer"], rows)
        say()
    not_judged = f", {report['not_judged']:,} not judged" if report["not_judged"] else ""
    say(
        f"{counted(len(found), 'record')}: {report['moved']:,} moved, {report['same']:,} the same{not_judged}.",
        bold=True,
    )
    if report["left_out"]:
        say(f"Left out: {counted(report['left_out'], 'record')} of another procedure, or not on the topic.")
    say(f"The new run is {report['run_id']}." if report["run_id"] else "This was a dry run: nothing was published.")


def _brief(side: Side | None) -> str:
    if side is None:
        return "(no verdict)"
    detail = ", ".join(side.findings) or side.severity
    return f"{side.verdict} ({detail})" if detail else side.verdict
