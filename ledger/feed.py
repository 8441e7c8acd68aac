"""Every topic, read from the ledger's own checkpoint, in batches."""

import time
from typing import Final

from confluent_kafka import TopicCollection

from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker, Message, Offsets, Reader
from claimledger.streams.kafka.broker import TIMEOUT

_MOST_EVENTS: Final = 10_000
_MOST_BYTES: Final = 32_000_000
_MOST_SECONDS: Final = 1.0
"""ClickHouse wants few, large inserts."""


class Feed:
    """For one thread. It joins no group and commits nothing."""

    def __init__(self, broker: Broker, offsets: Offsets) -> None:
        self._reader = Reader(broker)
        self._reader.assign(offsets)

    @property
    def offsets(self) -> Offsets:
        """Where the next batch starts. It also moves past transaction markers, which are no events."""
        return dict(self._reader.positions)

    def batch(self) -> list[Message]:
        """Gathers while events keep coming, up to the limits. Blocks for about a second at most."""
        messages: list[Message] = []
        size, give_up = 0, time.monotonic() + _MOST_SECONDS
        while len(messages) < _MOST_EVENTS and size < _MOST_BYTES and time.monotonic() < give_up:
            if not (more := self._reader.poll(1000, 0.15)):
                break
            messages += more
            size += sum(len(message.value or b"") for message in more)
        return messages

    def close(self) -> None:
        self._reader.close()


def topic_ids(broker: Broker) -> dict[str, str]:
    """The demo's in-memory broker has none to give."""
    with broker.asking():
        cluster = broker.admin.list_topics(broker.full_name("runs"), timeout=TIMEOUT).cluster_id
        if (cluster or "").startswith("mockCluster"):
            return dict.fromkeys(TOPICS, "")
        names = TopicCollection([broker.full_name(topic) for topic in TOPICS])
        answers = broker.admin.describe_topics(names, request_timeout=TIMEOUT)
        return {broker.short_name(name): str(answer.result().topic_id) for name, answer in answers.items()}


def behind(offsets: Offsets, starts: Offsets, ends: Offsets) -> int:
    """How many events lie between `offsets` and `ends`."""
    return sum(
        max(0, end - max(offsets.get(partition, 0), starts.get(partition, 0))) for partition, end in ends.items()
    )
