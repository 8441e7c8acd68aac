"""Where an event lies in Kafka, and the digest of what it says."""

import hashlib
from typing import Final, Self

from pydantic import Field

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.verdict import Frozen

REPLACES_HEADER: Final = "claimledger-replaces"
"""On a resent event: the position, as text, of the event that it corrects."""


class Position(Frozen):
    """One message. `topic` has no prefix; `timestamp` is the message's, in epoch milliseconds."""

    topic: str = Field(max_length=249)
    partition: int = Field(ge=0, lt=2**31)
    offset: int = Field(ge=0, lt=2**63)
    timestamp: int = 0

    def __str__(self) -> str:
        return f"{self.topic}:{self.partition}:{self.offset}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the `records:0:17` that findings print."""
        try:
            topic, partition, offset = text.split(":")
            return cls(topic=topic, partition=int(partition), offset=int(offset))
        except ValueError:
            raise ClaimledgerError(f"{text!r} is not a position: TOPIC:PARTITION:OFFSET, as in records:0:17") from None


def digest(*parts: str) -> str:
    """The first 128 bits, in hex, of the SHA-256 of the parts, each preceded by its length in characters and `:`."""
    text = "".join([f"{len(part)}:{part}" for part in parts])
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:32]


def unreadable_id(position: Position | str) -> str:
    """The `verdict_id` of the finding about the unreadable event at `position`."""
    return digest("unreadable", str(position))
