"""Which records are not done with, and so how far the offsets may be committed. Pure."""

from collections.abc import Mapping
from typing import NamedTuple

from claimledger.streams.kafka import Message, Offsets, Partition


class Parked(NamedTuple):
    offset: int
    sent_at: int


class Backlog:
    """Of the records whose procedure is not in force, only each partition's first is remembered.

    They are found again by reading on from there, so any number of them can wait.
    """

    def __init__(self) -> None:
        self._open: dict[Partition, set[int]] = {}
        self._parked: dict[Partition, Parked] = {}

    def open(self, message: Message) -> bool:
        """False if it is open already, as when it is read again while its call is under way."""
        offsets = self._open.setdefault(message[:2], set())
        new = message.offset not in offsets
        offsets.add(message.offset)
        return new

    def close(self, message: Message) -> None:
        self._open[message[:2]].discard(message.offset)

    def park(self, message: Message) -> bool:
        """Whether it is the first to wait in its partition."""
        parked, first = Parked(message.offset, message.timestamp), self._parked.get(message[:2])
        self._parked[message[:2]] = min(parked, first or parked)
        return first is None

    def oldest_parked(self) -> int | None:
        return min((each.sent_at for each in self._parked.values()), default=None)

    def unpark(self) -> Offsets:
        """Forgets what is parked, and returns where to read from to meet it again."""
        parked, self._parked = self._parked, {}
        return {partition: each.offset for partition, each in parked.items()}

    def done_until(self, read: Mapping[Partition, int]) -> Offsets:
        """For each partition read up to an offset, the first record that a restart must see again."""
        return {
            partition: min(offset, *self._open.get(partition, ()), self._parked.get(partition, (offset,))[0])
            for partition, offset in read.items()
        }
