"""Takes an agent through its topics, a batch at a time, in the order that safety depends on."""

import logging
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Final, NamedTuple

import orjson

from claimledger.schemas.errors import OutageError
from claimledger.streams import clock
from claimledger.streams.engine import recovery
from claimledger.streams.engine.agent import Agent, Item
from claimledger.streams.engine.caution import Caution
from claimledger.streams.engine.lease import Lease
from claimledger.streams.engine.store import OutOfStepError, field_of, redis_outages
from claimledger.streams.kafka import Message, Offsets, Partition, Reader, Sender
from claimledger.streams.settings import Settings

log = logging.getLogger(__name__)

_TICK_SECONDS: Final = 0.5
_RETRY_SECONDS: Final = 0.5


def active_key(settings: Settings, agent: str) -> str:
    """The lease of an agent whose partitions are not shared."""
    return f"{settings.prefix}active:{agent}"


class Entry(NamedTuple):
    """One batch's decisions, in the outbox until the broker has their outputs."""

    id: str
    jobs: list[Any]
    inherited: bool = False


class Runner:
    """For one thread, which calls `poll` and `process` in turn.

    An outage is met as a crash is: drop the batch, wait, and go on from what Redis holds. Anything else is raised,
    with nothing committed.
    """

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.active = False
        """It has partitions, and is in step with Redis."""
        self.outage: str | None = None
        self.counts: Counter[str] = Counter()
        self._store = agent.store
        self._reader = Reader(agent.broker, agent.name)
        self._sender = Sender(agent.broker)
        self._lease = Lease(self._store.redis, active_key(agent.settings, agent.name))
        self._rebalances = 0
        self._standing_by = False
        self._next_tick = 0.0
        self._untimed = False
        self._caution: Caution
        self._replay_ends: Offsets = {}
        self._committed: object = None
        if agent.shared:
            self._reader.subscribe(agent.topics)

    @property
    def state(self) -> str:
        if self.outage:
            return "waiting"
        if self.active:
            return "active"
        return "standby" if self._standing_by else "starting"

    def process(self, batch: list[Message]) -> None:
        with self._waiting_out_outages():
            # 1. Decode. What cannot be read goes on as an item, to become a finding.
            items = self.decode(batch)
            # 2. Apply the batch, its positions and its outbox entry to Redis, in one call.
            entry = self.apply(items)
            # 3. Verify and produce, and wait until the broker has acknowledged every output.
            self.publish(entry)
            # 4. Only then forget the entry and commit.
            self.forget(entry)
            self.commit()
            self.counts["events"] += len(batch)
            self.outage = None

    def decode(self, batch: list[Message]) -> list[Item]:
        if not batch:
            return []
        self._caution.trying(self._reader.positions)
        self._untimed = self._untimed or not all(message.appended for message in batch)
        items = self.agent.decoded(batch, careful=self._caution.suspects(batch))
        if replay_ends := self._replay_ends:
            return [
                item._replace(replayed=item.message.offset < replay_ends.get(item.message[:2], 0)) for item in items
            ]
        return items

    def apply(self, items: list[Item]) -> Entry:
        while True:
            with self._caution.deciding(items):
                changes = self.agent.decide(items, clock.now())
            entry = Entry(uuid.uuid4().hex, changes.jobs)
            if entry.jobs:
                stored = orjson.dumps([list(self._store.own), entry.jobs], default=tuple)
                changes.write(("HSET", self._store.key("outbox")), entry.id, stored)
            if self._store.apply(changes, self._reader.positions):
                return entry

    def publish(self, entry: Entry) -> None:
        if entry.jobs:
            for output in self.agent.outputs(entry.jobs, inherited=entry.inherited):
                self._sender.send_bytes(*output)
            self._sender.flush()
            self.counts["outputs"] += len(entry.jobs)
            self._next_tick = 0.0

    def forget(self, entry: Entry) -> None:
        if entry.jobs:
            self._store.redis.hdel(self._store.key("outbox"), entry.id)

    def commit(self) -> None:
        """Others take a commit to mean that the verdicts are out, so none is made while any partition is replayed."""
        if self.agent.replaying and self._still_replaying():
            return
        marks = {at: mark for at, mark in self._store.own.items() if mark}
        since = recovery.UNTIMED if self._untimed else self.agent.since
        if marks and (marks, since) != self._committed:
            metadata = recovery.Commit(0, min(mark.step for mark in marks.values()), since).metadata
            self._reader.commit({at: mark.offset for at, mark in marks.items()}, metadata)
            self._committed = (marks, since)

    def _still_replaying(self) -> bool:
        store = self._store
        done = [at for at, mark in store.own.items() if mark and 0 < self._replay_ends.get(at, 0) <= mark.offset]
        if done:
            store.redis.hdel(store.key("replaying"), *map(field_of, done))
        self._replay_ends = store.offsets("replaying")
        if store.marks()[0] is None:
            raise OutOfStepError("lost")
        self.agent.replaying = bool(self._replay_ends)
        return self.agent.replaying

    def poll(self) -> list[Message] | None:
        """The next batch, which is empty when only time has passed; or None when there is nothing to do."""
        with self._waiting_out_outages():
            if self.active:
                self.agent.pace(self._reader)
            size = (
                self.agent.batches * self.agent.settings.batch_size if self.active and not self._caution.singly else 1
            )
            batch = self._reader.poll(size, self.agent.linger_seconds)
            partitions = self._partitions()
            if not self.active or partitions != self._store.own.keys() or self._rebalances != self._reader.rebalances:
                self._resume(partitions)
            elif batch or time.monotonic() >= self._next_tick:
                self._next_tick = 0.0 if batch else time.monotonic() + _TICK_SECONDS
                return batch
        return None

    def _partitions(self) -> set[Partition]:
        if self.agent.shared:
            return self._reader.assigned
        if self._lease.take():
            return set(self.agent.broker.partitions(self.agent.topics))
        if self._reader.assigned:
            self._reader.assign({})
        return set()

    def _resume(self, partitions: set[Partition]) -> None:
        """Goes on from what Redis holds: after a start, a rebalance, an outage, or a surprise."""
        self.active, self._rebalances = False, self._reader.rebalances
        self._standing_by = not partitions and (self._rebalances > 0 or not self.agent.shared)
        if not partitions:
            self.outage = None
            return
        agent, store = self.agent, self._store
        if recovery.is_lost(agent):
            recovery.rebuild(agent)
        step, marks = store.marks()
        if step is None:
            raise OutOfStepError("lost")
        commits = recovery.commits_of(agent)
        store.seen, store.own = step, {at: marks.get(at) for at in partitions}
        self._caution, self._replay_ends = Caution(agent), store.offsets("replaying")
        self._untimed = self._untimed or recovery.replay_since(commits) == recovery.UNTIMED
        agent.since, agent.replaying = max(recovery.replay_since(commits), 0), bool(self._replay_ends)
        agent.resume()
        for entry_id, stored in store.redis.hgetall(store.key("outbox")).items():
            owned, jobs = orjson.loads(stored)
            if not partitions.isdisjoint(map(tuple, owned)):
                entry = Entry(entry_id.decode(), jobs, inherited=True)
                self.publish(entry)
                self.forget(entry)
        self._reader.assign({at: mark.offset if mark else 0 for at, mark in store.own.items()})
        self.active, self._committed = True, None

    @contextmanager
    def _waiting_out_outages(self) -> Iterator[None]:
        try:
            with redis_outages():
                yield
        except OutOfStepError as error:
            self.active = False
            log.warning("Redis is not as it was left", extra={"agent": self.agent.name, "how": str(error)})
        except OutageError as error:
            if str(error) != self.outage:
                log.warning("waiting: %s", error, extra={"agent": self.agent.name})
            self.active, self.outage = False, str(error)
            self.counts["outages"] += 1
            time.sleep(_RETRY_SECONDS)

    def close(self) -> None:
        """Lets another worker take over at once."""
        with suppress(OutageError), redis_outages():
            self._lease.give_up()
        self._reader.close()
        self.agent.close()
