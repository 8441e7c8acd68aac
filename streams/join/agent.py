"""The join as an agent. It also reports what is unreadable on every input topic but `reviews`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from claimledger.schemas.outputs import VerdictEvent
from claimledger.streams import clock
from claimledger.streams.engine.agent import Agent, Item, Output
from claimledger.streams.engine.fence import JOINED_TOPICS
from claimledger.streams.engine.store import Changes
from claimledger.streams.join.batch import Batch
from claimledger.streams.join.contents import Contents
from claimledger.streams.join.fitting import encode_to_fit
from claimledger.streams.join.pacing import Pacer
from claimledger.streams.join.reload import PUBLISHED, reload
from claimledger.streams.join.timer import Due, Timer
from claimledger.streams.join.verdicts import Job, make_verdict
from claimledger.streams.kafka import Reader


class Join(Agent):
    name = "join"
    topics = (*JOINED_TOPICS, "acknowledgements")
    published = PUBLISHED
    shared = True
    linger_seconds = 0.05

    def resume(self) -> None:
        self.timer = Timer(self.broker, self.store)
        self._pacer = Pacer()
        self._contents = Contents(self)

    def decide(self, items: Sequence[Item], now: int) -> Changes:
        if items or self.timer.ready(now):
            self.catalog.refresh()  # after the batch was read, so no procedure published before a record is missed
        due = Due()
        if self.timer.ready(now):
            due = self.timer.due(now, self.horizon, self.catalog.events_read)
            self.need(self.timer.closed_until)
        self._contents = Contents(self)
        batch = Batch(self, self._contents, now)
        changes = batch.decide(items, due)
        self._pacer.note(Counter(item.message[:2] for item in items), batch.opened)
        return changes

    def outputs(self, jobs: list[Any], *, inherited: bool) -> list[Output]:
        strays = [VerdictEvent.model_validate(job) for job in jobs if isinstance(job, dict)]
        pairs = [Job.load(job) if inherited else job for job in jobs if not isinstance(job, dict)]
        if inherited:
            self.catalog.refresh()
            wanted = [(job.run_id, slot, ref) for job in pairs for slot, ref in job.refs()]
            self._contents.fetch(wanted, careful=True)
        now = clock.now()

        def judge(job: Job, fault: str | None = None) -> Output:
            return self._routed(make_verdict(job, self._contents, self.catalog, now, fault))

        name = (lambda job: job.decision.verdict_id) if inherited else None
        return [*map(self._routed, strays), *self.quarantine.each(pairs, judge, judge, name)]

    def _routed(self, verdict: VerdictEvent) -> Output:
        key = f"{verdict.run_id}/{verdict.record_id}" if verdict.record_id else verdict.verdict_id
        return Output(verdict.topic, encode_to_fit(self.broker.codec, verdict), key)

    def pace(self, reader: Reader) -> None:
        self._pacer.pace(reader, self.timer.waiting)

    def recover(self, since: int) -> Iterator[Changes]:
        return reload(self, since)
