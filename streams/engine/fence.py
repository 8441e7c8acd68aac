"""Tells loss from lag: the time up to which the join has done everything, and its verdicts have been read."""

from collections.abc import Iterable
from typing import Final

from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams.kafka import Broker, Offsets, reached

JOINED_TOPICS: Final = ("runs", "records", "responses", "procedures")
"""What a pair's verdict can depend on."""

_PAUSE_MILLISECONDS: Final = 400


class Fence:
    """It asks Kafka, and takes the join's word for nothing but its commits."""

    def __init__(self, broker: Broker, read_topics: Iterable[str]) -> None:
        self._broker = broker
        self._read_topics = set(read_topics)
        self._noted_at = self._asked_at = 0
        self._inputs: Offsets | None = None
        self._to_read: Offsets | None = None
        self.settled = 0
        """Whatever was published before this time has had its effect."""

    def advance(self, now: int, read: Offsets) -> int:
        """Takes what steps it can, given how far the caller has read. Returns `settled`."""
        if now - self._asked_at >= _PAUSE_MILLISECONDS:
            self._asked_at = now
            # 1. Note where the inputs end.
            if self._inputs is None:
                self._noted_at, self._inputs = now, self._broker.ends(JOINED_TOPICS)
            # 2. Once the join has committed that far, note where its verdicts end.
            if self._to_read is None and reached(self._broker.committed("join", JOINED_TOPICS), self._inputs):
                ends = self._inputs | self._broker.ends(VERDICT_TOPICS)
                self._to_read = {at: end for at, end in ends.items() if at[0] in self._read_topics}
        # 3. Once the caller has read that far, the time of the first step is settled.
        if self._to_read is not None and reached(read, self._to_read):
            self.settled, self._inputs, self._to_read = self._noted_at, None, None
        return self.settled
