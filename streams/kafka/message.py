"""A message as it was read."""

from collections.abc import Mapping
from typing import NamedTuple

from claimledger.schemas.position import Position

Partition = tuple[str, int]
"""A topic's name and a partition's number."""

Offsets = dict[Partition, int]
"""For each partition, the offset of the next message."""


class Message(NamedTuple):
    topic: str
    partition: int
    offset: int
    timestamp: int
    value: bytes | None
    appended: bool = True
    """`timestamp` is the broker's append time, not the producer's own."""
    replaces: str | None = None
    """The position of the event that this one corrects."""

    @property
    def position(self) -> Position:
        return Position(topic=self.topic, partition=self.partition, offset=self.offset, timestamp=self.timestamp)

    @property
    def place(self) -> str:
        """The position as text."""
        return f"{self.topic}:{self.partition}:{self.offset}"

    def arrived(self, now: int) -> int:
        """When deadlines start. A producer's clock is not trusted, so without an append time that is now."""
        return self.timestamp if self.appended else now


def reached(positions: Mapping[Partition, int], ends: Mapping[Partition, int]) -> bool:
    """Whether everything before `ends` has been read."""
    return all(positions.get(partition, 0) >= end for partition, end in ends.items())
