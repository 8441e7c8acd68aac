"""Decides which reports are due, from the state that Redis holds."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Final

from claimledger.schemas.outputs import Reconciliation
from claimledger.streams.engine.store import Changes
from claimledger.streams.reconcile import tally
from claimledger.streams.reconcile.books import Books
from claimledger.streams.reconcile.pipeline_book import PipelineBook
from claimledger.streams.reconcile.run_book import OPEN_STATES, Clocks, Figures, RunBook

_UNSETTLED: Final = (None, "in_flight", "lagging")
_SWEEP_MILLISECONDS: Final = 500
_PROGRESS_MILLISECONDS: Final = 10_000

Window = tuple[str, int]
"""A pipeline and a window's start."""


class Reporter:
    def __init__(self, books: Books, redis: Any, clocks: Clocks) -> None:
        self._books = books
        self._redis = redis
        self._clocks = clocks
        self._tallies: dict[str, tally.Tally] = {}
        self._reported_at: dict[str, int] = {}
        self._swept_at = 0
        self.touched = set(books.runs)
        """Runs whose ids or events have changed since they were last counted."""
        self.oldest: int | None = None
        """When the oldest run that is still on the books began."""

    def due(self, now: int, settled: int, changes: Changes) -> list[Reconciliation]:
        """`settled` is the time up to which the topics have been joined and read."""
        books, clocks = self._books, self._clocks
        window_ended = now // clocks.window != self._swept_at // clocks.window
        sweep = window_ended or now - self._swept_at >= _SWEEP_MILLISECONDS
        touched = [run_id for run_id in self.touched if not books.runs[run_id].final]
        self._tallies.update(zip(touched, tally.count(self._redis, list(map(books.ids_key, touched))), strict=True))
        self.touched = set()

        reports: list[Reconciliation] = []
        windows: set[Window] = set()
        for run in [books.runs[run_id] for run_id in (self._tallies if sweep else touched)]:
            before = run.reported
            if report := self._run_report(run, now, settled, changes, window_ended=window_ended):
                reports.append(report)
                if run.pipeline and run.reported != before and report.window_end <= now:
                    windows.add((run.pipeline, report.window_start))
        if sweep:
            self._swept_at = now
            for pipeline in books.pipelines.values():
                ended, silence = pipeline.close_windows(now, clocks), pipeline.silence(settled, now, clocks)
                windows.update((pipeline.name, start) for start in ended)
                reports += [silence] if silence else []
                if ended or silence:
                    books.save(pipeline, changes)
        reports += self._window_reports(windows, now)
        if sweep:
            self._tidy(now, changes)
        return reports

    def _run_report(
        self, run: RunBook, now: int, settled: int, changes: Changes, *, window_ended: bool
    ) -> Reconciliation | None:
        clocks, before = self._clocks, run.reported
        run.final = run.first_seen + clocks.horizon <= settled
        run.overdue = run.overdue or run.final or run.deadline_at(clocks) <= settled
        figures = run.figures(self._tallies[run.run_id], now, clocks)
        too_soon = figures.state in _UNSETTLED and now - self._reported_at.get(run.run_id, 0) < _PROGRESS_MILLISECONDS
        changed = figures.state != before.state or (figures != before and not too_soon)
        if figures.state is None or not (changed or run.final or (window_ended and figures.state in OPEN_STATES)):
            return None
        run.revision, run.reported = run.revision + 1, figures
        self._reported_at[run.run_id] = now
        report = self._report(run, figures, now)
        self._books.save(run, changes)
        if run.final:
            self._books.close(run.run_id, changes)
            del self._tallies[run.run_id], self._reported_at[run.run_id]
        return report

    def _report(self, run: RunBook, figures: Figures, now: int) -> Reconciliation:
        key, counted, start = self._books.ids_key(run.run_id), self._tallies[run.run_id], run.window_start(self._clocks)
        listed = figures.gap and figures.state != "in_flight"
        missing = tally.missing(self._redis, key, declared=not run.by_count) if listed else []
        unexpected = tally.unexpected(self._redis, key) if figures.unexpected_count else []
        counts = counted.everything if run.by_count else counted.declared
        return Reconciliation(
            kind="run",
            run_id=run.run_id,
            pipeline=run.pipeline,
            revision=run.revision,
            final=run.final,
            as_of=now,
            requires_investigation=figures.judged - figures.verified,
            missing=missing,
            unexpected=unexpected,
            cut=bool(listed and len(missing) < counts.ids - counts.judged)
            or len(unexpected) < figures.unexpected_count,
            by_count=run.by_count and run.pipeline is not None,
            detail=run.detail(counted.declared),
            window_start=start,
            window_end=start + self._clocks.window,
            began_at=run.began,
            deadline_at=run.deadline_at(self._clocks),
            rejudges=run.rejudges,
            **figures._asdict(),
        )

    def _by_window(self) -> dict[Window, list[RunBook]]:
        runs: dict[Window, list[RunBook]] = defaultdict(list)
        for run in self._books.runs.values():
            runs[run.pipeline or "", run.window_start(self._clocks)].append(run)
        return runs

    def _window_reports(self, windows: set[Window], now: int) -> Iterator[Reconciliation]:
        runs = self._by_window() if windows else {}
        for name, start in sorted(windows):
            pipeline = self._books.pipelines.get(name) or PipelineBook(name, start)
            yield pipeline.window(start, runs.get((name, start), []), now, self._clocks)

    def _tidy(self, now: int, changes: Changes) -> None:
        """A final run stays for as long as its window's totals can still change."""
        books, clocks = self._books, self._clocks
        if len(books.runs) > len(self._tallies):
            for (_, start), runs in self._by_window().items():
                if start + clocks.window <= now and all(run.final for run in runs):
                    for run in runs:
                        books.forget(run, changes)
        for pipeline in list(books.pipelines.values()):
            if (until := pipeline.watched_until(clocks)) is not None and until <= pipeline.next_window:
                books.forget(pipeline, changes)
        self.oldest = min((run.first_seen for run in books.runs.values()), default=None)
