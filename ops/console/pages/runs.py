"""Runs: was everything that was found judged?"""

from collections import Counter
from typing import Annotated, Final, Literal

from fastapi import Form, HTTPException, Query, Request, Response

from claimledger.ledger.filters import RunFilter, Text
from claimledger.ledger.results import RunStatus
from claimledger.ops.auth.access import Reviewer, Viewer
from claimledger.ops.console.chart import SPANS, chart
from claimledger.ops.console.formats import href
from claimledger.ops.console.rendering import redirect, render
from claimledger.ops.console.routing import page_router
from claimledger.ops.console.selection import Address, Moment, milliseconds
from claimledger.ops.console.wording import MAX_NOTE_LENGTH
from claimledger.ops.server.reading import TheLedger
from claimledger.schemas.inputs import Acknowledgement, Id
from claimledger.schemas.outputs import State
from claimledger.streams import clock

router = page_router()

_RUNS_IN_VIEW: Final = 14
_UNEXPECTED_SHOWN: Final = 200


class Runs(Address):
    pipeline: Text | None = None
    state: State | None = None
    alerting: bool | None = None
    span: Literal["hour", "day", "week", "month"] | None = None
    since: Moment | None = None
    until: Moment | None = None


class OneRun(Address):
    """A run or, by its pipeline, a silence."""

    id: Id | None = None
    pipeline: Id | None = None
    sent: bool = False
    """An acknowledgement was just sent."""


@router.get("/")
def home(_: Viewer) -> Response:
    return redirect("/runs")


@router.get("/runs")
def runs(request: Request, _: Viewer, ledger: TheLedger, address: Annotated[Runs, Query()]) -> Response:
    wanted = RunFilter(
        pipeline=address.pipeline,
        state=address.state,
        alerting=address.alerting,
        since=milliseconds(address.since),
        until=milliseconds(address.until),
        **address.paging,
    )
    now, listed, totals = clock.now(), ledger.runs(wanted), ledger.run_totals()
    counts: Counter[str] = Counter()
    for row in totals:
        if address.pipeline in (None, row["pipeline"]):
            counts[row["state"]] += row["runs"]
    alerts = ledger.alerts() if any(row["alerts"] for row in totals) else []
    span_name = address.span or _fitting_span(listed.items[:_RUNS_IN_VIEW], now)
    span = SPANS[span_name]
    periods = ledger.periods(*span.ending(now), span.step, address.pipeline)
    return render(
        request,
        "runs.html",
        address=address.model_copy(update={"span": span_name}),  # so that filtering the list leaves the chart still
        wanted=wanted,
        runs=listed,
        counts=counts,
        alerts=[alert for alert in alerts if address.pipeline in (None, alert.pipeline)],
        pipelines=sorted({row["pipeline"] for row in totals if row["pipeline"]}),
        periods=periods,
        chart=chart(periods, span, now),
        spans=SPANS,
        now=now,
        overdue=ledger.reconciler_overdue(),
    )


def _fitting_span(latest: list[RunStatus], now: int) -> str:
    """The shortest that shows these runs."""
    oldest = min((run.began_at or run.as_of for run in latest), default=now)
    return next((name for name, span in SPANS.items() if span.ending(now)[0] <= oldest), "month")


@router.get("/run")
def run(request: Request, _: Viewer, ledger: TheLedger, address: Annotated[OneRun, Query()]) -> Response:
    if address.id is None:
        silences = ledger.runs(RunFilter(pipeline=address.pipeline or "", state="silent", limit=1)).items
        if not silences:
            return redirect(href("/runs", pipeline=address.pipeline))
        earlier = ledger.acknowledgements(pipeline=address.pipeline)
        return render(request, "silence.html", address=address, run=silences[0], acknowledgements=earlier)
    found = ledger.run(address.id)
    if found is None:
        raise HTTPException(404, "The ledger has no such run. A new one takes a moment to appear.")
    start, size = address.paging["offset"], address.paging["limit"]
    missing, unexpected = found.missing[start : start + size], found.unexpected[:_UNEXPECTED_SHOWN]
    return render(request, "run.html", address=address, run=found, missing=missing, unexpected=unexpected)


@router.post("/run")
def acknowledge(
    person: Reviewer,
    ledger: TheLedger,
    address: Annotated[OneRun, Query()],
    revision: Annotated[int, Form(ge=0, le=10**12)],
    note: Annotated[str, Form()] = "",
) -> Response:
    """`revision` is the one that was on the page, so that nobody acknowledges more than they saw."""
    note = note.replace("\r\n", "\n").strip()
    if not 0 < len(note) <= MAX_NOTE_LENGTH:
        raise HTTPException(400, f"Say what happened, in a note of at most {MAX_NOTE_LENGTH:,} characters.")
    if not (address.id or address.pipeline):
        raise HTTPException(400, "Name the run or the pipeline to acknowledge.")
    about = {"run_id": address.id, "pipeline": address.pipeline}
    ledger.acknowledge(Acknowledgement(**about, revision=revision, by=person.name, note=note))
    return redirect(address.link("/run", sent=True))
