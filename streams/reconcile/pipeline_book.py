"""What the reconciler knows about one pipeline: when its next run is due, and which windows are to be closed. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from claimledger.schemas.inputs import Run
from claimledger.schemas.outputs import Reconciliation, State
from claimledger.streams import clock
from claimledger.streams.reconcile.run_book import Clocks, RunBook

_WORST_FIRST: Final[tuple[State, ...]] = ("failed", "gap", "lagging", "in_flight", "complete", "quiet")
_EMPTY_WINDOWS: Final = 500
"""After a stop, at most this many empty windows are made up for."""


@dataclass(slots=True)
class PipelineBook:
    name: str
    next_window: int
    """The start of the first window that has not been reported."""
    last_run_at: int = 0
    every_seconds: float | None = None
    silent_after: int = 0
    """The time of the run after which a silence was last reported."""
    silence_revision: int = 0

    def declare(self, run: Run, began: int) -> None:
        """A rejudge is not one of the runs that are due. A run that sets no cadence keeps the last one."""
        if run.rejudges is None and began >= self.last_run_at:
            self.last_run_at = began
            if run.every_seconds is not None or self.every_seconds == 0:
                self.every_seconds = run.every_seconds

    def due_at(self, clocks: Clocks) -> int | None:
        """A schedule never fires on the dot, so a run may be late by a tenth of the interval, up to the deadline."""
        if not self.every_seconds:
            return None
        every = clock.milliseconds(self.every_seconds)
        return self.last_run_at + every + min(clocks.deadline, every // 10 + 1000)

    def silence(self, settled: int, now: int, clocks: Clocks) -> Reconciliation | None:
        """Once for each silence, when the topics have been read up to the time that the run was due."""
        due_at = self.due_at(clocks)
        if due_at is None or due_at > settled or self.silent_after >= self.last_run_at:
            return None
        self.silent_after, self.silence_revision = self.last_run_at, max(self.silence_revision + 1, due_at // 1000)
        start = due_at // clocks.window * clocks.window
        return Reconciliation(
            kind="run",
            pipeline=self.name,
            state="silent",
            revision=self.silence_revision,
            as_of=now,
            detail=f"A run was due every {self.every_seconds:g} seconds, and none came.",
            window_start=start,
            window_end=start + clocks.window,
            began_at=self.last_run_at,
            deadline_at=due_at,
            every_seconds=self.every_seconds,
        )

    def close_windows(self, now: int, clocks: Clocks) -> range:
        """The starts of the windows that have ended since the last call."""
        current = now // clocks.window * clocks.window
        first = max(self.next_window // clocks.window * clocks.window, current - _EMPTY_WINDOWS * clocks.window)
        self.next_window = max(self.next_window, current)
        return range(first, min(current, self.watched_until(clocks) or current), clocks.window)

    def watched_until(self, clocks: Clocks) -> int | None:
        """For ever with a cadence; for a horizon without one; to its last run once it is retired."""
        if self.every_seconds:
            return None
        return self.last_run_at + (1 if self.every_seconds == 0 else clocks.horizon)

    def window(self, start: int, runs: Sequence[RunBook], now: int, clocks: Clocks) -> Reconciliation:
        """Its revision follows from its runs', so it grows whenever one of them is reported again."""
        states = {run.reported.state for run in runs}
        due_at = self.due_at(clocks)
        silent = self.silent_after == self.last_run_at and due_at is not None and due_at < start + clocks.window
        totals = {
            name: sum(getattr(run.reported, name) for run in runs)
            for name in ("found", "received", "judged", "verified", "gap", "unexpected_count")
        }
        return Reconciliation(
            kind="window",
            pipeline=self.name,
            state=next((state for state in _WORST_FIRST if state in states), "silent" if silent else None),
            revision=1 + sum(run.revision for run in runs),
            as_of=now,
            requires_investigation=totals["judged"] - totals["verified"],
            window_start=start,
            window_end=start + clocks.window,
            began_at=self.last_run_at,
            every_seconds=self.every_seconds,
            runs=len(runs),
            **totals,  # type: ignore[arg-type]
        )
