"""`claimledger runs`: found against judged, from the ledger."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, get_args

import click
from pydantic import ValidationError
from rich.text import Text

from claimledger.ledger.filters import MAX_PAGE, RunFilter
from claimledger.ledger.results import RunDetail, RunStatus
from claimledger.ops.auth.local import local_name
from claimledger.ops.options import home_option
from claimledger.ops.server.arguments import an_id
from claimledger.ops.server.client import open_ledger
from claimledger.ops.terminal import counted, print_json, print_table, say
from claimledger.schemas.codec import explain
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Acknowledgement
from claimledger.schemas.outputs import State
from claimledger.streams.settings import Settings

_MOST_SHOWN: Final = 50
_COLOURS: Final = {"complete": "green", "lagging": "yellow"}
_STAGES: Final = {
    "declared": "declared by the run; nothing else came",
    "record": "the record came; no response did",
    "response": "a response came; no record did",
    "procedure": "both came; no procedure is in force",
    "model_error": "the model call failed",
    "conflict": "events with different content claim it",
}

_format_option = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True
)


@click.group("runs")
def command() -> None:
    """See what each run found, and whether all of it was judged."""


@command.command("list")
@click.option("--pipeline", type=an_id, metavar="NAME", help="Only this pipeline's.")
@click.option("--state", type=click.Choice(get_args(State)), help="Only those in this state.")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many to list.")
@_format_option
@home_option
def list_runs(pipeline: str | None, state: State | None, limit: int, form: str, home: Path | None) -> None:
    """List runs, newest first. JSON is one run a line."""
    runs: list[RunStatus] = []
    with open_ledger(Settings.load(home)) as ledger:
        for offset in range(0, limit, MAX_PAGE):
            size = min(MAX_PAGE, limit - offset)
            page = ledger.runs(RunFilter(pipeline=pipeline, state=state, limit=size, offset=offset))
            runs += page.items
            if len(page.items) < size:
                break
    _print_runs(runs, form)
    if form == "text" and not runs:
        say("No runs match." if pipeline or state else "No runs yet.")
    elif form == "text" and page.total > len(runs):
        say(f"... and {page.total - len(runs):,} more: see --limit.")


@command.command("show")
@click.argument("run_id", type=an_id)
@_format_option
@home_option
def show(run_id: str, form: str, home: Path | None) -> None:
    """Show a run's latest reconciliation, with each missing id and where it was last seen."""
    with open_ledger(Settings.load(home)) as ledger:
        run = ledger.run(run_id)
    if run is None:
        raise ClaimledgerError(f"the ledger has no run {run_id!r}. A run shows once a worker has reported it")
    if form == "json":
        print_json(run.model_dump())
    else:
        _print_run(run)


@command.command("check")
@click.option("--pipeline", type=an_id, metavar="NAME", help="Only this pipeline's.")
@_format_option
@home_option
def check(pipeline: str | None, form: str, home: Path | None) -> None:
    """For cron: exit with 1 on a gap, a failed or undeclared run, or a silent pipeline.

    What has been acknowledged does not count. When it cannot tell, as when Kafka or every worker is down, it exits
    with 2. JSON is one run a line.
    """
    with open_ledger(Settings.load(home)) as ledger:
        alerts = [run for run in ledger.alerts() if pipeline in (None, run.pipeline)]
        _print_runs(alerts, form)
        if alerts:
            if form == "text":
                say("See `claimledger runs show RUN_ID`, and clear one with `claimledger runs ack`.")
            sys.exit(1)
        progress = ledger.progress()
        if not progress.whole:
            raise ClaimledgerError(f"cannot tell yet: the ledger has {counted(progress.behind, 'event')} to store")
        if progress.reconciler_overdue:
            raise ClaimledgerError("cannot tell: the reconciler has stopped reporting. Is a worker running?")
        runs = ledger.runs(RunFilter(pipeline=pipeline, limit=1)).total
        if pipeline is not None and not runs:
            raise ClaimledgerError(f"cannot tell: the ledger has no run of the pipeline {pipeline!r}")
    if form == "text":
        say(f"No gap, failure or silence needs a person, in {counted(runs, 'run')}.", "green")


@command.command("ack")
@click.argument("run_id", type=an_id, required=False)
@click.option("--pipeline", type=an_id, metavar="NAME", help="In place of RUN_ID: acknowledge this pipeline's silence.")
@click.option("--note", required=True, help="What happened, or what is being done about it.")
@click.option("--by", help="Who acknowledges it. Default: your user name.")
@home_option
def ack(run_id: str | None, pipeline: str | None, note: str, by: str | None, home: Path | None) -> None:
    """Acknowledge a run's gap or failure. That clears its alert until it gets worse, and keeps its history."""
    if (run_id is None) == (pipeline is None):
        raise click.UsageError("Give either RUN_ID or --pipeline.")
    if not note.strip():
        raise click.UsageError("--note is empty.")
    try:
        event = Acknowledgement(run_id=run_id, pipeline=pipeline, by=by or local_name(), note=note)
    except ValidationError as error:
        raise click.UsageError(explain(error)) from None
    with open_ledger(Settings.load(home)) as ledger:
        sent = ledger.acknowledge(event)
    say(f"{sent.by} acknowledged {f'run {run_id}' if run_id else f'the silence of {pipeline}'}.")


def _print_runs(runs: list[RunStatus], form: str) -> None:
    if form == "json":
        for run in runs:
            print_json(run.model_dump(exclude={"missing", "unexpected", "cut"}))
    elif runs:
        numbers = ["found", "judged", "verified", "to investigate", "gap"]
        rows = [
            [
                run.run_id or "-",
                run.pipeline or "-",
                Text(_state(run), _colour(run) or ""),
                _time(run.began_at or run.window_start),
                *(f"{n:,}" for n in (run.found, run.judged, run.verified, run.requires_investigation)),
                "-" if run.state == "in_flight" else f"{run.gap:,}",
            ]
            for run in runs
        ]
        print_table(["run", "pipeline", "state", "began (UTC)", *numbers], rows, right=numbers)


def _print_run(run: RunDetail) -> None:
    say(f"{run.run_id}: {_state(run)}{', final' if run.final else ''}", _colour(run), bold=True)
    say(f"pipeline {run.pipeline or 'unknown'}, as of {_time(run.as_of)} UTC")
    say(
        f"found {run.found:,}, received {run.received:,}, judged {run.judged:,} "
        f"({run.verified:,} verified, {run.requires_investigation:,} to investigate), gap {run.gap:,}"
    )
    for line in filter(None, (run.detail or run.error, run.rejudges and f"It rejudges {run.rejudges}.")):
        say(line)
    if run.missing:
        say()
        print_table(["missing", "last seen"], [(m.record_id, _STAGES[m.stage]) for m in run.missing[:_MOST_SHOWN]])
    if run.unexpected:
        say()
        print_table(["unexpected: never declared"], [[each] for each in run.unexpected[:_MOST_SHOWN]])
    if max(len(run.missing), len(run.unexpected)) > _MOST_SHOWN:
        say(f"Only the first {_MOST_SHOWN} are shown: --format json has them all.")
    if run.cut:
        say("Some ids cannot be listed: they were never declared, have expired, or are still on their way.")
    for each in run.acknowledgements:
        say(f"Acknowledged by {each.by} at {_time(each.at)} UTC: {each.note}")


def _state(run: RunStatus) -> str:
    return f"{run.state} (acknowledged)" if run.acknowledged else str(run.state)


def _colour(run: RunStatus) -> str | None:
    return "red" if run.alerting else _COLOURS.get(run.state or "")


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M:%S}"
