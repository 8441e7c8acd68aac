"""What the reconciler knows about one run, and which state that puts it in. Pure."""

from dataclasses import dataclass
from typing import Final, NamedTuple, Self

from claimledger.schemas.inputs import Run
from claimledger.schemas.outputs import Reconciliation, State
from claimledger.streams import clock
from claimledger.streams.reconcile.tally import Counts, Tally

OPEN_STATES: Final = ("in_flight", "lagging", "gap", "undeclared")
"""A run in one of these is reported again at the end of each window."""

_LAG_GRACE: Final = 3000
"""Proving a gap takes a moment even with no lag at all."""


class Clocks(NamedTuple):
    """In milliseconds."""

    deadline: int
    window: int
    horizon: int


class Figures(NamedTuple):
    """The part of a report that can change."""

    state: State | None = None
    found: int = 0
    received: int = 0
    judged: int = 0
    verified: int = 0
    gap: int = 0
    unexpected_count: int = 0


@dataclass(slots=True)
class RunBook:
    run_id: str
    first_seen: int
    """The horizon runs from the first event of any kind."""
    declared_at: int | None = None
    """The deadline runs from the first run event, which also places the run in its window."""
    pipeline: str | None = None
    found: int = 0
    names_ids: bool = False
    error: str | None = None
    deadline: int | None = None
    rejudges: str | None = None
    overdue: bool = False
    """The topics have been read, and joined, up to the deadline."""
    final: bool = False
    revision: int = 0
    reported: Figures = Figures()  # noqa: RUF009 (immutable)

    @classmethod
    def restore(cls, report: Reconciliation) -> Self:
        """As it was after this report, less what replaying its run events brings back."""
        began = report.began_at or report.window_start
        return cls(
            report.run_id or "",
            began,
            declared_at=began if report.pipeline else None,
            pipeline=report.pipeline,
            found=report.found,
            rejudges=report.rejudges,
            overdue=report.state in ("gap", "undeclared"),
            final=report.final,
            revision=report.revision,
            reported=Figures(*(getattr(report, name) for name in Figures._fields)),
        )

    @property
    def began(self) -> int:
        return self.first_seen if self.declared_at is None else self.declared_at

    @property
    def by_count(self) -> bool:
        return not self.names_ids and (self.found > 0 or self.pipeline is None)

    def window_start(self, clocks: Clocks) -> int:
        return self.began // clocks.window * clocks.window

    def deadline_at(self, clocks: Clocks) -> int:
        return self.began + min(clocks.deadline if self.deadline is None else self.deadline, clocks.horizon)

    def declare(self, run: Run, at: int) -> str | None:
        """Takes a run event in, and says how it contradicts an earlier one, if it does. The larger `found` stands."""
        contradiction = None
        if self.pipeline is None:
            self.pipeline, self.declared_at, self.overdue = run.pipeline, at, False
        elif run.pipeline != self.pipeline:
            contradiction = "its run id already belongs to another pipeline"
        elif run.found != self.found and not (run.error or self.error):
            contradiction = f"it says that the run found {run.found}, and an earlier event said {self.found}"
        self.found = max(self.found, run.found)
        self.names_ids = self.names_ids or bool(run.record_ids)
        self.error = self.error or (run.error[:2000] if run.error else None)
        self.rejudges = self.rejudges or run.rejudges
        if self.deadline is None and run.deadline_seconds is not None:
            self.deadline = clock.milliseconds(run.deadline_seconds)
        return contradiction

    def figures(self, tally: Tally, now: int, clocks: Clocks) -> Figures:
        """The state is None for records whose run event may yet be on its way."""
        counts = tally.everything if self.by_count else tally.declared
        found = self.found if self.by_count else max(self.found, counts.ids)
        gap = max(found, counts.ids) - counts.judged
        all_declared = not self.by_count and (counts.ids >= self.found or self.overdue)
        unexpected = tally.undeclared.ids if all_declared or self.pipeline is None else 0
        state = self._state(found, gap, now, clocks)
        return Figures(state, found, counts.received, counts.judged, counts.verified, gap, unexpected)

    def _state(self, found: int, gap: int, now: int, clocks: Clocks) -> State | None:
        if self.pipeline is None:
            return "undeclared" if self.overdue else None
        if self.error:
            return "failed"
        if not found:
            return "quiet"
        if not gap:
            return "complete"
        if self.overdue:
            return "gap"
        return "lagging" if now > self.deadline_at(clocks) + _LAG_GRACE else "in_flight"

    def detail(self, declared: Counts) -> str | None:
        if self.error:
            return self.error
        if self.pipeline is None:
            return "Records came, but no run event did."
        if self.by_count:
            return "The run declared no ids, so it was compared by count."
        if declared.ids != self.found:
            return f"The run said that it found {self.found} records, and declared {declared.ids} ids."
        return None
