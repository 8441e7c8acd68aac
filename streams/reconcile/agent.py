"""The reconciler as an agent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Record, Run
from claimledger.schemas.outputs import Reconciliation, VerdictEvent
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams import clock
from claimledger.streams.engine.agent import REMEMBERED_HORIZONS, Agent, Item
from claimledger.streams.engine.fence import Fence
from claimledger.streams.engine.store import Changes
from claimledger.streams.kafka import Message
from claimledger.streams.reconcile import tally
from claimledger.streams.reconcile.books import Books
from claimledger.streams.reconcile.pipeline_book import PipelineBook
from claimledger.streams.reconcile.reporter import Reporter
from claimledger.streams.reconcile.run_book import Clocks, RunBook
from claimledger.streams.strays import stray

_VERDICT_FIELDS: Final = ("run_id", "record_id", "kind", "status", "rank", "run_began_at")


class Reconciler(Agent):
    name = "reconcile"
    topics = ("runs", "records", "responses", *VERDICT_TOPICS)
    published = ("reconciliation",)
    batches = 5

    @cached_property
    def _clocks(self) -> Clocks:
        return Clocks(self.deadline, clock.milliseconds(self.settings.window_seconds), self.horizon)

    def resume(self) -> None:
        self._books = Books(self.store, REMEMBERED_HORIZONS * self.horizon)
        self._fence = Fence(self.broker, self.topics)
        self._reporter = Reporter(self._books, self.store.redis, self._clocks)

    def decode(self, message: Message) -> Any:
        if message.topic in VERDICT_TOPICS:
            return self.broker.codec.glance(VerdictEvent, message.value, _VERDICT_FIELDS)
        return super().decode(message)

    def decide(self, items: Sequence[Item], now: int) -> Changes:
        """Reports on what Redis already holds, then takes the batch in, to be reported on next time."""
        changes = Changes()
        if not self.replaying:
            settled = self._fence.advance(now, self.store.applied)
            for report in self._reporter.due(now, settled, changes):
                changes.jobs.append(self.job("reconciliation", report, report.pipeline))
            self.need(min(settled - self.horizon, self._reporter.oldest or settled))
        self._take([item for item in items if _concerns_a_run(item.event)], now, changes)
        return changes

    def _take(self, items: list[Item], now: int, changes: Changes) -> None:
        by_run: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            by_run[item.event.run_id].append(item)
        closed = self._books.closed(set(by_run))
        news: dict[str, list[tuple[str, Any]]] = {}
        for run_id in by_run.keys() - closed:
            run = self._books.runs.get(run_id) or RunBook(run_id, by_run[run_id][0].message.arrived(now))
            news[run_id] = list(self._news(run, by_run[run_id], now, changes))
            self._books.save(run, changes)
            self._reporter.touched.add(run_id)
        self._score({self._books.ids_key(run_id): each for run_id, each in news.items() if each}, changes)

    def _news(self, run: RunBook, items: list[Item], now: int, changes: Changes) -> Iterator[tuple[str, Any]]:
        """Each id that the items name, with a flag of its score or with its verdict."""
        for item in items:
            event, arrived = item.event, item.message.arrived(now)
            if item.message.topic in VERDICT_TOPICS:
                run.first_seen = min(run.first_seen, event.run_began_at or arrived)
                yield event.record_id, event
            elif arrived <= run.first_seen + self.horizon:
                run.first_seen = min(run.first_seen, arrived)
                if isinstance(event, Run):
                    self._declare(run, item, now, changes)
                    yield from ((record_id, tally.DECLARED) for record_id in event.record_ids or ())
                else:
                    yield event.record_id, tally.RECORD if isinstance(event, Record) else tally.RESPONSE

    def _declare(self, run: RunBook, item: Item, now: int, changes: Changes) -> None:
        contradiction = run.declare(item.event, item.message.arrived(now))
        if contradiction and not item.replayed:
            verdict = stray(item.message, "conflict", "conflicting_event", contradiction, now, run_id=run.run_id)
            changes.jobs.append(self.job(verdict.topic, verdict, verdict.verdict_id))
        name = run.pipeline or ""
        pipeline = self._books.pipelines.get(name) or PipelineBook(name, run.window_start(self._clocks))
        pipeline.declare(item.event, run.began)
        self._books.save(pipeline, changes)

    def _score(self, news: dict[str, list[tuple[str, Any]]], changes: Changes) -> None:
        ids = {key: list({record_id: None for record_id, _ in each}) for key, each in news.items()}
        pipeline = self.store.redis.pipeline(transaction=False)
        for key, record_ids in ids.items():
            pipeline.zmscore(key, record_ids)
        for key, stored in zip(ids, pipeline.execute(), strict=True):
            scores = {record_id: int(score or 0) for record_id, score in zip(ids[key], stored, strict=True)}
            for record_id, fact in news[key]:
                if isinstance(fact, int):
                    scores[record_id] |= fact
                else:
                    verified = fact.status == "verified"
                    scores[record_id] = tally.with_verdict(scores[record_id], fact.kind, fact.rank, verified=verified)
            changes.write(("ZADD", key), *(word for record_id, score in scores.items() for word in (score, record_id)))

    def recover(self, since: int) -> Iterator[Changes]:
        """Brings back revisions, closed runs and cadences. Replaying the topics brings back the ids."""
        remembered = REMEMBERED_HORIZONS * self.horizon
        books = Books(self.store, remembered)
        for items in self.history(self.published, since - remembered):
            changes = Changes()
            for item in items:
                self._restore(books, item.event, since, changes)
            yield changes

    def _restore(self, books: Books, report: Reconciliation, since: int, changes: Changes) -> None:
        if report.run_id is not None:
            known = books.runs.get(report.run_id)
            if report.final:
                books.close(report.run_id, changes)
            if report.window_end > since and (known is None or known.revision < report.revision):
                books.save(RunBook.restore(report), changes)
        elif report.pipeline is not None:
            pipeline = books.pipelines.get(report.pipeline) or PipelineBook(report.pipeline, report.window_start)
            if (report.began_at or 0) >= pipeline.last_run_at:
                pipeline.last_run_at, pipeline.every_seconds = report.began_at or 0, report.every_seconds
            if report.kind == "window":
                pipeline.next_window = max(pipeline.next_window, report.window_end)
            elif report.revision > pipeline.silence_revision:
                pipeline.silent_after, pipeline.silence_revision = report.began_at or 0, report.revision
            books.save(pipeline, changes)


def _concerns_a_run(event: Any) -> bool:
    """The join reports what is unreadable. A verdict of rank 0 is about a stray event."""
    if isinstance(event, tuple):
        return bool(getattr(event, "rank", 0)) and None not in event[:2]
    return not isinstance(event, UnreadableError)
