"""Reads back from the ledger what became of the sample night."""

import time
from contextlib import suppress
from dataclasses import dataclass

from claimledger.ledger.filters import VerdictFilter
from claimledger.ledger.results import RunDetail
from claimledger.ops.demo.night import Night
from claimledger.ops.local.stack import Stack
from claimledger.ops.server.client import open_ledger
from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.schemas.outputs import VerdictEvent
from claimledger.streams.settings import Settings

_PATIENCE_SECONDS = 180


@dataclass(frozen=True)
class Outcome:
    runs: list[RunDetail]
    verdicts: list[VerdictEvent]


def await_outcome(stack: Stack, night: Night) -> Outcome:
    """Blocks until every run has settled and each of its records has a verdict in the ledger."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up:
        stack.supervisor.tend()
        with suppress(OutageError):
            if outcome := _settled(stack.settings, night):
                return outcome
        time.sleep(0.5)
    raise ClaimledgerError(
        f"the sample night had not reached the ledger after {_PATIENCE_SECONDS} seconds.\n"
        f"{stack.supervisor.last_words()}"
    )


def _settled(settings: Settings, night: Night) -> Outcome | None:
    with open_ledger(settings, catch_up=False) as ledger:
        runs = []
        for run_id in night.run_ids:
            run = ledger.run(run_id)
            if run is None or run.state not in ("complete", "gap", "quiet", "failed"):
                return None
            runs.append(run)
        verdicts = [each.event for run in runs for each in ledger.each_verdict(VerdictFilter(run_id=run.run_id))]
        unreadable = ledger.verdict(night.unreadable_verdict_id)
    if unreadable is None or len(verdicts) < sum(run.found for run in runs):
        return None
    return Outcome(runs, [*sorted(verdicts, key=lambda verdict: verdict.record_id or ""), unreadable.event])
