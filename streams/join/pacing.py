"""Keeps a backlog in Kafka, not in Redis.

Responses are smaller than records, so a reader that is catching up runs ahead on them, and each would wait in Redis.
"""

from collections import Counter
from typing import Final

from claimledger.streams.kafka import Partition, Reader

_WAITING_PAIRS: Final = 20_000
_BATCHES: Final = 20
"""After this many, every partition is tried again, so that none is starved."""


class Pacer:
    def __init__(self) -> None:
        self._held: set[Partition] = set()
        self._batches = 0
        self._ahead: set[Partition] = set()

    def note(self, read: Counter[Partition], opened: Counter[Partition]) -> None:
        """A partition is ahead when nearly all of its events in a batch found no other half."""
        self._ahead |= {at for at, count in read.items() if opened[at] > 0.9 * count}

    def pace(self, reader: Reader, waiting: int) -> None:
        held = self._held | self._ahead if waiting > _WAITING_PAIRS else set()
        behind = {at for at in reader.assigned - reader.at_end - held if at[0] in ("records", "responses")}
        self._ahead, self._batches = set(), self._batches + 1 if held else 0
        if not behind or self._batches > _BATCHES:
            held, self._batches = set(), 0
        if held != self._held:
            reader.hold(held)
            self._held = held
