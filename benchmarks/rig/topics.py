"""Reading topics with confluent-kafka alone."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing

from confluent_kafka import OFFSET_BEGINNING, OFFSET_INVALID, Consumer, KafkaError, Message, TopicPartition
from confluent_kafka.admin import AdminClient, OffsetSpec

VERDICT_TOPICS = ("verified", "requires-investigation")

_STALL_SECONDS = 120


class Topics:
    """Topics are named without their prefix. Calls raise KafkaException while the broker is away."""

    def __init__(self, kafka: str, prefix: str) -> None:
        self.prefix = prefix
        self.config = {"bootstrap.servers": kafka, "log_level": 0, "reconnect.backoff.max.ms": 500}
        self.admin = AdminClient(self.config)
        self._numbers: dict[str, list[int]] = {}

    def reconnect(self) -> None:
        """After a broker's restart, an admin client may never find a group's coordinator again."""
        self.admin = AdminClient(self.config)

    def partitions(self, topics: Iterable[str], offset: int = OFFSET_INVALID) -> list[TopicPartition]:
        names = [self.prefix + topic for topic in topics]
        for name in names:
            if not self._numbers.get(name):
                self._numbers[name] = list(self.admin.list_topics(name, timeout=30).topics[name].partitions)
        return [TopicPartition(name, number, offset) for name in names for number in self._numbers[name]]

    def ends(self, *topics: str) -> dict[tuple[str, int], int]:
        answers = self.admin.list_offsets(dict.fromkeys(self.partitions(topics), OffsetSpec.latest()))
        return {(at.topic.removeprefix(self.prefix), at.partition): end.result().offset for at, end in answers.items()}

    def size(self, *topics: str) -> int:
        return sum(self.ends(*topics).values())

    def consumer(self, *topics: str) -> Consumer:
        """From the beginning, in no group, and blind to aborted transactions."""
        options = {"group.id": "observer", "enable.auto.commit": False, "enable.partition.eof": True}
        consumer = Consumer(self.config | options | {"isolation.level": "read_committed", "fetch.queue.backoff.ms": 20})
        consumer.assign(self.partitions(topics, OFFSET_BEGINNING))
        return consumer

    def read(self, *topics: str) -> Iterator[Message]:
        """Everything that they hold."""
        unfinished = {(at.topic, at.partition) for at in self.partitions(topics)}
        heard = time.monotonic()
        with closing(self.consumer(*topics)) as consumer:
            while unfinished:
                for message in consumer.consume(1000, 0.1):
                    heard = time.monotonic()
                    if message.error() is None:
                        yield message
                    elif message.error().code() == KafkaError._PARTITION_EOF:
                        unfinished.discard((message.topic(), message.partition()))
                if time.monotonic() - heard > _STALL_SECONDS:
                    raise TimeoutError(f"reading {', '.join(topics)} has stalled")
