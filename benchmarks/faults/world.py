"""Everything that a fault can reach, and the waiting that keeps it running meanwhile."""

import time
from collections.abc import Callable
from random import Random
from typing import TypeVar

import redis
from checker.evidence import Commit
from confluent_kafka import Consumer, KafkaException
from rig.stack import Stack, wait_for
from rig.topics import Topics

from faults.feeder import Feeder
from faults.fleet import Fleet
from faults.traps import Traps

ResultT = TypeVar("ResultT")

DEADLINE_SECONDS = 3
OUTAGE_SECONDS = DEADLINE_SECONDS + 1
"""Every outage outlasts the deadline, which tempts the agents to take lag for loss."""

_SESSION = {"session.timeout.ms": "2000", "heartbeat.interval.ms": "300"}
_INPUTS = ("runs", "records", "responses")
_MOST_CRASHES = 10


class FaultMissedError(Exception):
    """A fault did not happen as intended, so the run would prove less than it says."""


def require(happened: object, what: str) -> None:
    if not happened:
        raise FaultMissedError(f"expected that {what}")


class World:
    def __init__(self, stack: Stack, seed: int, broken: str | None) -> None:
        self.stack = stack
        self.random = Random(seed)
        self.settings = stack.deploy(
            "chaos", deadline_seconds=DEADLINE_SECONDS, window_seconds=10, kafka_options=_SESSION
        )
        self.topics = Topics(stack.kafka.address, self.settings.prefix)
        self.redis = redis.Redis.from_url(stack.redis.url)
        self.traps = Traps(self.settings.home)
        self.fleet = Fleet(self.settings, broken)
        self.feeder = Feeder(self.topics, seed, DEADLINE_SECONDS)
        self._group = f"{self.settings.prefix}join"
        # It never joins. The admin client can ask for commits too, but may crash the process when that times out.
        self._onlooker = Consumer(self.topics.config | {"group.id": self._group, "enable.auto.commit": False})
        self.commits: list[Commit] = []
        """The join's committed offsets, each time that they were seen to have changed."""

    def until(self, condition: Callable[[], ResultT], what: str) -> ResultT:
        """Keeps the fleet running until the condition holds. Raises TimeoutError, later for a larger run."""

        def tended() -> ResultT | None:
            self.fleet.tend()
            if len(self.fleet.crashes) > _MOST_CRASHES:
                raise RuntimeError(f"processes keep crashing. {self.fleet.crashes[-1]}")
            try:
                self._note_commits()
                return condition()
            except KafkaException:
                return None

        return wait_for(tended, what, seconds=240 + self.feeder.pairs / 50, interval=0.2)

    def wait(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() >= end, "time to pass")

    def until_joined(self) -> None:
        """Until the join has committed all that has been published by now."""

        def known_ends() -> dict[tuple[str, int], int] | None:
            ends = self.topics.ends(*_INPUTS)
            return ends if min(ends.values()) >= 0 else None  # a broker that has just died can yield no offset

        ends = self.until(known_ends, "the broker")

        def joined() -> bool:
            return bool(self.commits) and all(self.commits[-1].offsets.get(at, 0) >= end for at, end in ends.items())

        self.until(joined, "the join to catch up")

    def until_healthy(self, *names: str) -> None:
        self.until(lambda: all(self.fleet.members[name].healthy for name in names), f"{', '.join(names)} to be healthy")

    def until_caught(self, point: str, times: int = 1) -> list[int]:
        return self.until(lambda: len(pids := self.traps.caught(point)) >= times and pids, f"the trap `{point}`")

    def members_with_partitions(self) -> int:
        """Of the join's consumer group."""
        described = self.topics.admin.describe_consumer_groups([self._group], request_timeout=120)[self._group].result()
        return sum(bool(member.assignment.topic_partitions) for member in described.members)

    def close(self) -> None:
        self.fleet.close()
        self._onlooker.close()

    def _note_commits(self) -> None:
        if not self.stack.kafka.running:
            return
        found = self._onlooker.committed(self.topics.partitions(_INPUTS), 2)
        offsets = {(at.topic.removeprefix(self.topics.prefix), at.partition): max(at.offset, 0) for at in found}
        if not self.commits or offsets != self.commits[-1].offsets:
            self.commits.append(Commit(time.time_ns() // 1_000_000, offsets))
