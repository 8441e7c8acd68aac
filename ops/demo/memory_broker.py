"""librdkafka's in-memory broker, for a demo that cannot fetch Kafka. Nothing else may use it: it keeps nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer

from claimledger.schemas.topics import TOPICS


@contextmanager
def memory_broker(prefix: str) -> Iterator[str]:
    """Yields the loopback address of a broker that has our topics. It lives in this process."""
    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    for name in TOPICS:
        host.list_topics(prefix + name, timeout=10)  # this broker creates a topic when a producer asks about it
    [broker] = host.list_topics(timeout=10).brokers.values()
    yield f"{broker.host}:{broker.port}"
