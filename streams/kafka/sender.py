"""Produces events, and knows whether the broker has them."""

import time
from typing import Final

from confluent_kafka import KafkaError, KafkaException, Producer

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.limits import MAX_EVENT_BYTES
from claimledger.schemas.position import REPLACES_HEADER
from claimledger.schemas.verdict import Frozen
from claimledger.streams.kafka.broker import Broker

_DELIVERY_SECONDS: Final = 30


class Sender:
    """Nothing counts as sent until `flush` has returned. After an OutageError, send everything since again."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._failures: list[str] = []
        self._producer = self._new_producer()

    def _new_producer(self) -> Producer:
        failures = self._failures

        def report(error: KafkaError | None, _: object) -> None:
            if error:
                failures.append(error.str())

        defaults = {
            "compression.type": "lz4",
            "delivery.timeout.ms": _DELIVERY_SECONDS * 1000,
            "linger.ms": 20,
            "message.max.bytes": MAX_EVENT_BYTES + 20_000,
            "queue.buffering.max.kbytes": 65_536,
        }
        required = {
            "acks": "all",
            "enable.idempotence": True,
            "delivery.report.only.error": True,
            "on_delivery": report,
        }
        with self._broker.asking():
            return Producer(self._broker.config(defaults, required))

    def send(self, topic: str, event: Frozen, key: str | None = None) -> None:
        """Queues an event. Blocks while the queue is full."""
        self.send_bytes(topic, self._broker.codec.encode(topic, event), key)

    def send_bytes(
        self, topic: str, value: bytes, key: str | None = None, *, partition: int = -1, replaces: str | None = None
    ) -> None:
        if len(value) > MAX_EVENT_BYTES:
            raise ClaimledgerError(
                f"an event of {len(value):,} bytes for {topic} is over the limit of {MAX_EVENT_BYTES:,}"
            )
        headers: list[tuple[str, str | bytes | None]] = [(REPLACES_HEADER, replaces)] if replaces else []
        raw_key = key.encode("utf-8", "backslashreplace") if key else None
        while True:
            try:
                self._producer.produce(self._broker.full_name(topic), value, raw_key, partition, headers=headers)
                return
            except BufferError:
                self._producer.poll(0.05)
                if self._failures:
                    self.flush()
            except KafkaException as failure:
                self._failures.append(failure.args[0].str())
                self.flush()

    def flush(self) -> None:
        """Returns once the broker has acknowledged everything queued. Otherwise raises OutageError."""
        give_up = time.monotonic() + 2 * _DELIVERY_SECONDS
        while self._producer.flush(0.5) and not self._failures:
            if time.monotonic() > give_up:
                self._failures.append("no acknowledgement")
        if self._failures:
            why = self._failures[0]
            self._producer.purge()
            self._failures = []
            self._producer = self._new_producer()  # an idempotent producer does not outlive every kind of failure
            raise self._broker.outage(f"events were not delivered: {why}")
