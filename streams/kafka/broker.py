"""The cluster: how to reach it, and what it says about topics and offsets."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Final, TypeVar

from confluent_kafka import Consumer, IsolationLevel, KafkaError, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec  # type: ignore[attr-defined]
from confluent_kafka.cimpl import NewTopic

from claimledger.schemas.codec import Codec
from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka.message import Offsets, Partition
from claimledger.streams.settings import Settings

log = logging.getLogger(__name__)

AnswerT = TypeVar("AnswerT")

TIMEOUT: Final = 10.0
_METADATA_SECONDS: Final = 10.0
_SETTLING: Final = (
    KafkaError.COORDINATOR_LOAD_IN_PROGRESS,
    KafkaError.COORDINATOR_NOT_AVAILABLE,
    KafkaError.FENCED_LEADER_EPOCH,
    KafkaError.LEADER_NOT_AVAILABLE,
    KafkaError.NOT_COORDINATOR,
    KafkaError.NOT_LEADER_FOR_PARTITION,
    KafkaError.OFFSET_NOT_AVAILABLE,
    KafkaError.REPLICA_NOT_AVAILABLE,
    KafkaError.UNKNOWN_LEADER_EPOCH,
    KafkaError.UNKNOWN_TOPIC_OR_PART,
    KafkaError._UNKNOWN_PARTITION,
)
_DENIED: Final = (KafkaError.TOPIC_AUTHORIZATION_FAILED, KafkaError.CLUSTER_AUTHORIZATION_FAILED)


class Broker:
    """Safe to share between threads. Each question blocks for at most TIMEOUT and may raise OutageError."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.address = settings.require("kafka")
        self.codec = _codec(settings)
        self._last_error = ""
        self._onlookers: dict[str, Consumer] = {}
        self._partitions: dict[str, tuple[float, list[Partition]]] = {}

    def config(self, defaults: dict[str, Any], required: dict[str, Any] | None = None) -> dict[str, Any]:
        """A client's options: the user's own win over `defaults`, and never over `required`, which safety rests on."""
        base = {
            "bootstrap.servers": self.address,
            "client.id": "claimledger",
            "reconnect.backoff.max.ms": 1000,
            "log_level": 2,
            "error_cb": self._remember,
        }
        return base | defaults | self.settings.kafka_options | (required or {})

    def full_name(self, name: str) -> str:
        """A topic's or a group's name on the cluster."""
        return self.settings.prefix + name

    def short_name(self, name: str) -> str:
        return name.removeprefix(self.settings.prefix)

    def topic_partition(self, partition: Partition, offset: int = -1001) -> TopicPartition:
        return TopicPartition(self.full_name(partition[0]), partition[1], offset)

    @cached_property
    def admin(self) -> AdminClient:
        with self.asking():
            return AdminClient(self.config({}, {"allow.auto.create.topics": False}))

    @contextmanager
    def asking(self) -> Iterator[None]:
        """Turns librdkafka's errors into ours: a wrong option is the user's to fix, and the rest are outages."""
        try:
            yield
        except KafkaException as failure:
            error = failure.args[0]
            if error.code() == KafkaError._INVALID_ARG:
                raise ClaimledgerError(f"Kafka option: {error.str()}") from None
            if "admin" in self.__dict__:
                self.admin.poll(0)
            raise self.outage(error.str()) from None

    def outage(self, why: str) -> OutageError:
        cause = f" ({self._last_error})" if self._last_error else ""
        return OutageError(f"Kafka at {self.address}: {why}{cause}")

    def _remember(self, error: KafkaError) -> None:
        if error.code() != KafkaError._ALL_BROKERS_DOWN:
            self._last_error = error.str()

    def ensure_topics(self, names: Iterable[str] = TOPICS) -> None:
        """Creates those that are missing, or raises ClaimledgerError naming the ones that may not be created."""
        missing = [name for name in names if not self._look_up(name)]
        if missing and not self.settings.create_topics:
            raise self._lacks(missing, "create_topics is false")
        if not missing:
            return
        with self.asking():
            created = self.admin.create_topics([self._new_topic(name) for name in missing], request_timeout=TIMEOUT)
            for future in created.values():
                if (failure := future.exception()) is None:
                    continue
                error = failure.args[0]
                if error.code() in _DENIED or error.code() == KafkaError.POLICY_VIOLATION:
                    raise self._lacks(missing, error.str())
                if error.code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise failure
        give_up = time.monotonic() + TIMEOUT
        while not all(self._look_up(name) for name in missing) and time.monotonic() < give_up:
            time.sleep(0.05)

    def _new_topic(self, name: str) -> NewTopic:
        topic, settings = TOPICS[name], self.settings
        return NewTopic(
            self.full_name(name),
            num_partitions=settings.partitions if topic.high_volume else 1,
            replication_factor=settings.replication_factor,
            config=topic.config(settings.retention_days.get(name)),
        )

    def _lacks(self, names: list[str], why: str) -> ClaimledgerError:
        listed = ", ".join(map(self.full_name, names))
        return ClaimledgerError(
            f"these topics are missing or hidden by an ACL, and cannot be created ({why}): {listed}. "
            "`claimledger doctor` lists the settings that they need"
        )

    def _look_up(self, name: str) -> list[Partition]:
        with self.asking():
            topic = self.admin.list_topics(self.full_name(name), timeout=TIMEOUT).topics[self.full_name(name)]
        self._last_error = ""
        return [(name, number) for number in sorted(topic.partitions)]

    def partitions(self, topics: Iterable[str]) -> list[Partition]:
        """Remembered for a few seconds."""
        found = []
        for name in topics:
            asked, partitions = self._partitions.get(name, (0.0, []))
            if not partitions or time.monotonic() - asked > _METADATA_SECONDS:
                if not (partitions := self._look_up(name)):
                    raise self.outage(f"the topic {self.full_name(name)} is missing, or an ACL hides it")
                self._partitions[name] = (time.monotonic(), partitions)
            found += partitions
        return found

    def starts(self, topics: Iterable[str]) -> Offsets:
        """The oldest offsets that retention has left."""
        return self._offsets(topics, OffsetSpec.earliest())  # type: ignore[no-untyped-call]

    def ends(self, topics: Iterable[str]) -> Offsets:
        """The offsets after the last messages, counting those of transactions that are still open."""
        return self._offsets(topics, OffsetSpec.latest())  # type: ignore[no-untyped-call]

    def offsets_at(self, topics: Iterable[str], timestamp: int) -> Offsets:
        """The first offsets at or after a time."""
        topics = list(topics)
        if timestamp <= 0:
            return self.starts(topics)
        ends = self.ends(topics)
        found = self._offsets(topics, OffsetSpec.for_timestamp(timestamp), lowest=-1)
        return {
            partition: offset if (offset := found.get(partition, -1)) >= 0 else ends[partition] for partition in ends
        }

    def _offsets(self, topics: Iterable[str], spec: Any, lowest: int = 0) -> Offsets:
        request = {self.topic_partition(partition): spec for partition in self.partitions(topics)}

        def ask() -> Offsets:
            level = IsolationLevel.READ_UNCOMMITTED
            answers = self.admin.list_offsets(request, isolation_level=level, request_timeout=TIMEOUT)
            found = {(self.short_name(at.topic), at.partition): each.result().offset for at, each in answers.items()}
            # A connection that breaks in mid-request gives -1001 and no error, which would read as "nothing there".
            if len(found) < len(request) or min(found.values(), default=0) < lowest:
                raise KafkaException(KafkaError(KafkaError.OFFSET_NOT_AVAILABLE, "the broker gave no offset"))
            return found

        return self._patiently(ask)

    def commits(self, group: str, topics: Iterable[str]) -> dict[Partition, tuple[int, str]]:
        """A group's committed offsets with their metadata. `group` is named without the prefix."""
        asked = [self.topic_partition(partition) for partition in self.partitions(topics)]

        def ask() -> list[TopicPartition]:
            found = self._onlooker(group).committed(asked, TIMEOUT)
            if failed := [at.error for at in found if at.error]:
                raise KafkaException(failed[0])
            return [at for at in found if at.offset >= 0]

        return {
            (self.short_name(at.topic), at.partition): (at.offset, at.metadata or "") for at in self._patiently(ask)
        }

    def _onlooker(self, group: str) -> Consumer:
        """It never joins the group. The admin client can ask too, but not once the coordinator has restarted."""
        if group not in self._onlookers:
            required = {"group.id": self.full_name(group), "enable.auto.commit": False}
            self._onlookers[group] = Consumer(self.config({}, required))
        self._onlookers[group].poll(0)  # or its errors would pile up
        return self._onlookers[group]

    def _patiently(self, ask: Callable[[], AnswerT]) -> AnswerT:
        """Asks again while a leader or a coordinator is being chosen, as just after a topic was created."""
        give_up = time.monotonic() + TIMEOUT
        with self.asking():
            while True:
                try:
                    return ask()
                except KafkaException as failure:
                    if failure.args[0].code() not in _SETTLING or time.monotonic() > give_up:
                        raise
                time.sleep(0.1)

    def committed(self, group: str, topics: Iterable[str]) -> Offsets:
        return {partition: offset for partition, (offset, _) in self.commits(group, topics).items()}


def _codec(settings: Settings) -> Codec:
    if not settings.schema_registry:
        return Codec()
    from claimledger.schemas.registry import SchemaRegistry  # slow to import, and most clusters have none

    return Codec(SchemaRegistry(settings.schema_registry, settings.registry_options, settings.prefix))
