"""The API's routes that read. Any signed-in person may call them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from claimledger.ledger import results
from claimledger.ledger.filters import MoveFilter, RunFilter, Text, VerdictFilter
from claimledger.ops.auth.access import Viewer
from claimledger.ops.server.backend import Backend, NotFoundError
from claimledger.schemas.inputs import Time
from claimledger.schemas.outputs import Reconciliation


def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


def _signed_in(_: Viewer) -> None:
    pass


TheLedger = Annotated[Backend, Depends(_backend)]

router = APIRouter(dependencies=[Depends(_signed_in)])


@router.get("/runs", tags=["runs"])
def runs(ledger: TheLedger, wanted: Annotated[RunFilter, Query()]) -> results.Page[results.RunStatus]:
    """Runs and present silences, newest first, without their lists of ids."""
    return ledger.runs(wanted)


@router.get("/run", tags=["runs"])
def run(ledger: TheLedger, run_id: Text) -> results.RunDetail:
    """A run's latest reconciliation, with its missing and unexpected ids whole, and its history."""
    if (found := ledger.run(run_id)) is None:
        raise NotFoundError(f"the ledger has no run {run_id!r}")
    return found


@router.get("/alerts", tags=["runs"])
def alerts(ledger: TheLedger) -> list[results.RunStatus]:
    """The gaps, failures, silences and undeclared runs that nobody has acknowledged, oldest first."""
    return ledger.alerts()


@router.get("/windows", tags=["runs"])
def windows(
    ledger: TheLedger, pipeline: Text | None = None, since: Time | None = None, until: Time | None = None
) -> list[Reconciliation]:
    """Each pipeline's totals by window, oldest first: the latest 10,000, if there are more."""
    return ledger.windows(pipeline, since, until)


@router.get("/verdicts", tags=["verdicts"])
def verdicts(ledger: TheLedger, wanted: Annotated[VerdictFilter, Query()]) -> results.Page[results.VerdictRow]:
    """Verdicts in brief. `scope=queue` is what awaits a reviewer."""
    return ledger.verdicts(wanted)


@router.get("/whole-verdicts", tags=["verdicts"])
def whole_verdicts(ledger: TheLedger, wanted: Annotated[VerdictFilter, Query()]) -> results.Page[results.StoredVerdict]:
    """Whole verdicts, with their reviews. To read them all, pass the last id of each page as `after`."""
    return ledger.whole_verdicts(wanted)


@router.get("/verdicts/{verdict_id}", tags=["verdicts"])
def verdict(ledger: TheLedger, verdict_id: Text) -> results.VerdictDetail:
    """One verdict, with the record's view, the procedure's text, its reviews and what superseded it."""
    if (found := ledger.verdict(verdict_id)) is None:
        raise NotFoundError(f"the ledger has no verdict {verdict_id!r}")
    return found


@router.get("/flags", tags=["verdicts"])
def flags(ledger: TheLedger, wanted: Annotated[VerdictFilter, Query()]) -> list[results.FlagGroup]:
    """Findings and notes by cause and field, the commonest first."""
    return ledger.flags(wanted)


@router.get("/procedures", tags=["procedures"])
def procedures(ledger: TheLedger, procedure_id: Text | None = None) -> list[results.ProcedureVersion]:
    """Each version, with its text, history, counts and agreement."""
    return ledger.procedures(procedure_id)


@router.get("/precision", tags=["procedures"])
def precision(ledger: TheLedger, procedure_id: Text | None = None) -> list[results.Precision]:
    """Confirmed and rejected precision, by version and site."""
    return ledger.precision(procedure_id)


@router.get("/moves", tags=["procedures"])
def moves(ledger: TheLedger, wanted: Annotated[MoveFilter, Query()]) -> results.Moves:
    """The verdicts that moved between two versions of a procedure, or between a run and its rejudge."""
    return ledger.moves(wanted)


@router.get("/costs", tags=["procedures"])
def costs(
    ledger: TheLedger, procedure_id: Text | None = None, since: Time | None = None, until: Time | None = None
) -> list[results.Cost]:
    """Tokens and cost by version and model, retries included."""
    return ledger.costs(procedure_id, since, until)


@router.get("/progress", tags=["ledger"])
def progress(ledger: TheLedger, wait_seconds: Annotated[float, Query(ge=0, le=10)] = 0) -> results.Progress:
    """How up to date the ledger is. `wait_seconds` gives it time to store what the topics hold now."""
    return ledger.progress(wait_seconds)


@router.get("/passed-over", tags=["ledger"])
def passed_over(ledger: TheLedger) -> list[results.PassedOver]:
    """The latest 1,000 events that the ledger could not store."""
    return ledger.passed_over()
