"""`claimledger publish`: send one run from files."""

import sys
from itertools import chain
from pathlib import Path

import click
from pydantic import ValidationError

from claimledger.ops.files.options import FILE, FORMS, id_field_option, procedure_option
from claimledger.ops.files.pairs import Pairs, read_pairs
from claimledger.ops.options import home_option
from claimledger.ops.publishing.earlier import Declared, declared_before, horizon_start
from claimledger.ops.publishing.sending import declare, send
from claimledger.ops.publishing.waiting import RunResult
from claimledger.ops.reports.verdicts import format_option, print_verdicts
from claimledger.ops.terminal import counted, say, warn
from claimledger.schemas.codec import explain
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Run
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.schemas.verdict import unjudged
from claimledger.streams import Client
from claimledger.streams.kafka import Broker, Offsets
from claimledger.validators import Procedure
from claimledger.validators.pairs import no_response

_RESULTS = ("reconciliation", *VERDICT_TOPICS)


@click.command()
@click.option("--run", "run_id", metavar="ID", required=True, help="The run's id, unique across pipelines.")
@procedure_option
@click.option("--records", type=FILE, help=f"The alerts: {FORMS} Leave it out to send late responses.")
@click.option("--responses", type=FILE, help="The model's answers. Leave it out if `judge` makes them.")
@id_field_option
@click.option("--pipeline", help="The pipeline that the run belongs to. Default: the procedure's id.")
@click.option("--deadline", type=click.FloatRange(0), metavar="SECONDS", help="How long a record may go unjudged.")
@click.option("--every", type=click.FloatRange(0), metavar="SECONDS", help="When the next run is due; 0 for never.")
@click.option("--wait", is_flag=True, help="Wait for the verdicts, print them, and exit as `check` does.")
@format_option
@home_option
def command(
    run_id: str,
    procedure_path: str,
    records: str | None,
    responses: str | None,
    id_field: str | None,
    pipeline: str | None,
    deadline: float | None,
    every: float | None,
    wait: bool,
    form: str,
    home: Path | None,
) -> None:
    """Send one run from files, in the forms that `check` reads. Exits with 0 once Kafka has all of it.

    The procedure is published if it is new. Sending the same again changes nothing, so an interrupted command can
    simply be repeated.
    """
    if records is None and responses is None:
        raise click.UsageError("Give --records, --responses or both.")
    procedure = Procedure.load(procedure_path)
    try:
        run = Run(
            run_id=run_id, pipeline=pipeline or procedure.id, found=0, deadline_seconds=deadline, every_seconds=every
        )
    except ValidationError as error:
        raise ClaimledgerError(f"Not a run: {explain(error)}.") from None

    with Client(home=home) as client, read_pairs(records, responses, id_field) as pairs:
        broker = client.broker
        broker.ensure_topics(["runs", "records", "responses", *(_RESULTS if wait else ())])
        earlier = declared_before(broker, run_id)
        starts = _where_results_start(broker, earlier, is_new=records is not None) if wait else {}
        client.publish_procedure(procedure)
        if problem := client.catalog().resolve(procedure.id, procedure.version).problem:
            warn(f"{problem.message} Its records go to a person unless that changes.")
        if records is not None:
            declare(client, run, list(pairs.ids("records")), earlier)
        elif earlier is None:
            warn(f"Run {run_id} has not been declared. These responses wait for their records until the deadline.")
        sent_records, sent_responses = send(client, run_id, procedure, pairs)
        sent = f"Sent {counted(sent_records, 'record')} and {counted(sent_responses, 'response')} to run {run_id}."
        (say if form == "text" else warn)(sent)
        if wait:
            result = RunResult(broker, run_id, starts)
            result.wait(_awaited(pairs, earlier), retries_may_follow=responses is None)
            sys.exit(0 if _print_result(result, pairs, form) else 1)


def _where_results_start(broker: Broker, earlier: Declared | None, is_new: bool) -> Offsets:
    if earlier:
        return broker.offsets_at(_RESULTS, earlier.at)
    return broker.ends(_RESULTS) if is_new else broker.offsets_at(_RESULTS, horizon_start(broker))


def _awaited(pairs: Pairs, earlier: Declared | None) -> set[str]:
    """An id that only an unreadable response names has nothing on the topics to wait for."""
    sent = {pair.record_id for pair in pairs if pair.records or pair.responses}
    return sent | (earlier.record_ids if earlier else set())


def _print_result(result: RunResult, pairs: Pairs, form: str) -> bool:
    unreadable = ((None, unjudged(bad.finding)) for bad in pairs.bad_lines())
    judged = ((event.record_id, event) for event in result.verdicts())
    unanswered = ((record_id, no_response()) for record_id in result.unanswered)
    all_verified = print_verdicts(chain(unreadable, judged, unanswered), form)
    report = result.reconciliation
    if report and report.state not in ("in_flight", "lagging") and form == "text":
        say(f"Run {report.run_id}: {report.state}, with {report.judged:,} of {report.found:,} judged.")
    return all_verified and not (report and report.state in ("gap", "failed"))
