"""A user's consumer group on the output topics."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import Final

from claimledger.schemas.errors import OutageError, UnreadableError
from claimledger.schemas.verdict import Frozen
from claimledger.streams.kafka import Broker, Message, Offsets, Reader

log = logging.getLogger(__name__)

_COMMIT_SECONDS: Final = 1.0


def follow(broker: Broker, group: str, topics: Sequence[str], idle_seconds: float | None) -> Iterator[Frozen]:
    """Yields each event. An event is committed only after the caller has come back for the next."""
    done: Offsets = {}
    with Reader(broker, f"consumer.{group}") as reader:
        reader.subscribe(topics)
        heard = committed = time.monotonic()
        try:
            while idle_seconds is None or time.monotonic() - heard < idle_seconds:
                batch = reader.poll(100)
                for message in batch:
                    if event := _decoded(broker, message):
                        yield event
                    done[message[:2]] = message.offset + 1
                    if time.monotonic() - committed > _COMMIT_SECONDS:
                        _commit(reader, done)
                        committed = time.monotonic()
                _commit(reader, done)
                if batch or not reader.rebalances or reader.at_end != reader.assigned:
                    heard = time.monotonic()
        finally:
            _commit(reader, done)


def _decoded(broker: Broker, message: Message) -> Frozen | None:
    while True:
        try:
            return broker.codec.decode(message.topic, message.value)
        except UnreadableError as error:
            log.warning("passing over %s, which claimledger did not write: %s", message.place, error)
            return None
        except OutageError as error:
            log.warning("waiting: %s", error)
            time.sleep(1)


def _commit(reader: Reader, done: Offsets) -> None:
    try:
        reader.commit({partition: offset for partition, offset in done.items() if partition in reader.assigned})
    except OutageError as error:
        log.warning("could not commit, so some events may come again: %s", error)
    else:
        done.clear()
