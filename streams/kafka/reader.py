"""Consumes messages, and knows how far it has read."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, Final, Self

from confluent_kafka import TIMESTAMP_LOG_APPEND_TIME, Consumer, KafkaError, TopicPartition

from claimledger.schemas.limits import MAX_EVENT_BYTES
from claimledger.schemas.position import REPLACES_HEADER, Position
from claimledger.streams.kafka.broker import Broker
from claimledger.streams.kafka.message import Message, Offsets, Partition, reached

log = logging.getLogger(__name__)

_STALL_SECONDS: Final = 30
_BATCH_BYTES: Final = 4_000_000
"""A count alone would let one batch hold every id of a huge run, since a run event may list thousands."""
_NEAR: Final = 500
"""When reading back, passing over this many messages is cheaper than another seek."""

_DEFAULTS: Final = {
    "fetch.wait.max.ms": 100,
    "fetch.queue.backoff.ms": 20,
    "fetch.max.bytes": 4 * MAX_EVENT_BYTES,
    "max.partition.fetch.bytes": 131_072,
    "queued.max.messages.kbytes": 16_384,
    "session.timeout.ms": 10_000,
    "heartbeat.interval.ms": 1000,
    "max.poll.interval.ms": 900_000,
    "topic.metadata.refresh.interval.ms": 30_000,
}
_REQUIRED: Final = {
    "allow.auto.create.topics": False,
    "auto.offset.reset": "earliest",
    "enable.auto.commit": False,
    "enable.partition.eof": True,  # the only word of transaction markers at the end of a partition
    "group.protocol": "classic",
    "isolation.level": "read_committed",
    "partition.assignment.strategy": "range",
}


class Reader:
    """For one thread. It commits only when told to, and never reads an aborted transaction."""

    def __init__(self, broker: Broker, group: str = "reader", options: Mapping[str, Any] | None = None) -> None:
        """`group` is named without the prefix. It is joined only by `subscribe`."""
        self._broker = broker
        config = broker.config({**_DEFAULTS, **(options or {})}, _REQUIRED | {"group.id": broker.full_name(group)})
        with broker.asking():
            self._consumer = Consumer(config)
        self._names: dict[str, str] = {}
        self._left_over: list[Any] = []
        self.positions: Offsets = {}
        """The next offset of each assigned partition, once it is known."""
        self.assigned: set[Partition] = set()
        self.at_end: set[Partition] = set()
        """The partitions that had nothing more when last heard from."""
        self.rebalances = 0
        """Goes up whenever the group changes this reader's partitions."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._consumer.close()

    def assign(self, offsets: Mapping[Partition, int]) -> None:
        """Reads exactly these partitions, from these offsets."""
        with self._broker.asking():
            self._consumer.assign([self._broker.topic_partition(*each) for each in offsets.items()])
        self.positions, self.assigned, self.at_end, self._left_over = dict(offsets), set(offsets), set(), []

    def subscribe(self, topics: Iterable[str]) -> None:
        """Shares the topics with the rest of the group, from its committed offsets."""

        def changed(partitions: list[TopicPartition]) -> None:
            self.assigned = {(self._broker.short_name(at.topic), at.partition) for at in partitions}
            self.positions, self.at_end = {}, set()
            self.rebalances += 1

        self._consumer.subscribe(
            [self._broker.full_name(topic) for topic in topics],
            on_assign=lambda _, partitions: changed(partitions),
            on_revoke=lambda *_: changed([]),
        )

    def poll(self, most: int = 1000, timeout: float = 0.1) -> list[Message]:
        """Up to `most` messages, waiting up to `timeout` for that many. During an outage there are none.

        A batch also ends once it has `_BATCH_BYTES`. What was fetched beyond that opens the next.
        """
        rebalances = self.rebalances
        with self._broker.asking():
            fetched = self._left_over or self._consumer.consume(most, timeout)
        sizes = accumulate(map(len, fetched[:most]))
        taken = next((count for count, size in enumerate(sizes, 1) if size >= _BATCH_BYTES), most)
        self._left_over = fetched[taken:]
        messages = []
        for raw in fetched[:taken]:
            full_name, number, offset, error = raw.topic() or "", raw.partition() or 0, raw.offset() or 0, raw.error()
            topic = self._names.get(full_name) or self._names.setdefault(full_name, self._broker.short_name(full_name))
            if error is None:
                clock, timestamp = raw.timestamp()
                headers = raw.headers()
                appended = clock == TIMESTAMP_LOG_APPEND_TIME
                replaces = _replaces(headers) if headers else None
                messages.append(Message(topic, number, offset, timestamp, raw.value(), appended, replaces))
                self.positions[topic, number] = offset + 1
                self.at_end.discard((topic, number))
            elif error.code() == KafkaError._PARTITION_EOF:
                self.positions[topic, number] = offset
                self.at_end.add((topic, number))
            else:
                log.warning("Kafka consumer: %s", error.str())
        if self.rebalances != rebalances:
            self.positions = {at: offset for at, offset in self.positions.items() if at in self.assigned}
            self._left_over = [raw for raw in self._left_over if self._partition_of(raw) in self.assigned]
            return [message for message in messages if message[:2] in self.assigned]
        return messages

    def _partition_of(self, raw: Any) -> Partition:
        return self._broker.short_name(raw.topic() or ""), raw.partition() or 0

    def hold(self, partitions: set[Partition]) -> None:
        """Stops reading these of its partitions, and reads all the others. Their positions must be known."""
        rest = [self._broker.topic_partition(at, self.positions[at]) for at in self.assigned - partitions]
        with self._broker.asking():
            self._consumer.assign(rest)
        self._left_over = []

    def pause(self, partitions: Iterable[Partition]) -> None:
        with self._broker.asking():
            self._consumer.pause([self._broker.topic_partition(partition) for partition in partitions])

    def commit(self, offsets: Mapping[Partition, int], metadata: str = "") -> None:
        """Blocks until the broker has them. Raises OutageError, also when the group has moved on without us."""
        full_name = self._broker.full_name
        asked = [TopicPartition(full_name(topic), number, at, metadata) for (topic, number), at in offsets.items()]
        if asked:
            with self._broker.asking():
                results = self._consumer.commit(offsets=asked, asynchronous=False)
            if failed := [at.error for at in results if at.error]:
                raise self._broker.outage(f"a commit failed: {failed[0].str()}")

    def read(self, starts: Mapping[Partition, int], ends: Mapping[Partition, int]) -> Iterator[list[Message]]:
        """Everything from `starts` up to `ends`, in batches. Raises OutageError when reading stalls."""
        wanted = {at: end for at, end in ends.items() if starts.get(at, 0) < end}
        if not wanted:
            return
        self.assign({at: starts.get(at, 0) for at in wanted})
        moved, before = time.monotonic(), dict(self.positions)
        while not reached(self.positions, wanted):
            if batch := [message for message in self.poll(2000, 0.005) if message.offset < wanted[message[:2]]]:
                yield batch
            if self.positions != before:
                moved, before = time.monotonic(), dict(self.positions)
            elif time.monotonic() - moved > _STALL_SECONDS:
                raise self._broker.outage("reading has stalled")
        self.assign({})

    def read_back(self, positions: Iterable[Position]) -> dict[str, Message]:
        """The messages at these positions, by position as text. Those that Kafka no longer has are left out."""
        wanted: dict[Partition, set[int]] = defaultdict(set)
        for position in positions:
            wanted[position.topic, position.partition].add(position.offset)
        if not wanted:
            return {}
        topics = {topic for topic, _ in wanted}
        first, last = self._broker.starts(topics), self._broker.ends(topics)
        spans = {
            at: _spans(sorted(each for each in offsets if first.get(at, 0) <= each < last.get(at, 0)))
            for at, offsets in wanted.items()
        }
        found: dict[str, Message] = {}
        while turn := {at: left.pop() for at, left in spans.items() if left}:
            starts, ends = {at: span[0] for at, span in turn.items()}, {at: span[1] for at, span in turn.items()}
            for batch in self.read(starts, ends):
                found |= {message.place: message for message in batch if message.offset in wanted[message[:2]]}
        return found


def _spans(offsets: list[int]) -> list[list[int]]:
    spans: list[list[int]] = []
    for offset in offsets:
        if spans and offset - spans[-1][1] < _NEAR:
            spans[-1][1] = offset + 1
        else:
            spans.append([offset, offset + 1])
    return spans


def _replaces(headers: Any) -> str | None:
    values = [value for name, value in headers if name == REPLACES_HEADER and value]
    return values[0][:100].decode("utf-8", "replace") if values else None
