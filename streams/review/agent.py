"""The review agent. A review waits in Redis until its verdict is found, or known not to exist."""

from collections.abc import Iterator, Sequence
from typing import Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Review
from claimledger.schemas.outputs import VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.schemas.verdict import Frozen
from claimledger.streams.engine.agent import Agent, Item
from claimledger.streams.engine.fence import Fence
from claimledger.streams.engine.store import Changes
from claimledger.streams.review.outcome import outcome_of
from claimledger.streams.review.search import Search
from claimledger.streams.strays import unreadable

_WAITING: Final = "waiting"
_DONE: Final = "done"
"""During a replay: the positions of the reviews whose outcomes are published."""


class _Waiting(Frozen):
    review: Review
    position: Position
    arrived: int


class Reviews(Agent):
    name = "review"
    topics = ("reviews",)
    published = ("review-outcomes",)
    linger_seconds = 0.1

    def resume(self) -> None:
        stored = self.store.redis.hgetall(self.store.key(_WAITING))
        self._waiting = {place.decode(): _Waiting.model_validate_json(each) for place, each in stored.items()}
        self._search = Search(self)
        self._fence = Fence(self.broker, VERDICT_TOPICS)

    def decide(self, items: Sequence[Item], now: int) -> Changes:
        changes = Changes()
        self._take(items, now, changes)
        if self._waiting:
            self._settle(now, changes)
        if items:
            self.need(min([items[-1].message.timestamp, *(each.arrived for each in self._waiting.values())]))
        return changes

    def _take(self, items: Sequence[Item], now: int, changes: Changes) -> None:
        if not items:
            return
        places, done_key = [item.message.place for item in items], self.store.key(_DONE)
        for (message, event, replayed), done in zip(items, self.store.read({done_key: places})[done_key], strict=True):
            if done:
                changes.write(("HDEL", done_key), message.place)
            elif not isinstance(event, UnreadableError):
                waiting = _Waiting(review=event, position=message.position, arrived=message.arrived(now))
                self._waiting[message.place] = waiting
                changes.write(("HSET", self.store.key(_WAITING)), message.place, waiting.model_dump_json())
            elif not replayed:
                verdict = unreadable(message, event, now)
                changes.jobs.append(self.job(verdict.topic, verdict, verdict.verdict_id))

    def _settle(self, now: int, changes: Changes) -> None:
        found = self._search.advance(
            {each.review.verdict_id: each.review.verdict_position for each in self._waiting.values()}
        )
        settled = self._fence.advance(now, self._search.read)
        if found:
            self.catalog.refresh()
        for place, waiting in list(self._waiting.items()):
            verdict_id = waiting.review.verdict_id
            if verdict_id in found or (waiting.arrived + self.deadline <= settled and self._search.swept(verdict_id)):
                changes.jobs.append(self._outcome(waiting, found.get(verdict_id)))
                changes.write(("HDEL", self.store.key(_WAITING)), place)
                del self._waiting[place]
        if not self._waiting:
            self._search = Search(self)

    def _outcome(self, waiting: _Waiting, verdict: VerdictEvent | None) -> object:
        procedure = self.catalog.get(verdict.procedure_id or "", verdict.procedure_version or "") if verdict else None
        outcome = outcome_of(waiting.review, waiting.position, verdict, procedure)
        return self.job("review-outcomes", outcome, outcome.verdict_id)

    def recover(self, since: int) -> Iterator[Changes]:
        for items in self.history(self.published, since):
            changes = Changes()
            for item in items:
                if item.event.review_position.timestamp >= since:
                    changes.write(("HSET", self.store.key(_DONE)), str(item.event.review_position), "1")
            yield changes
