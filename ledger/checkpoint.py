"""How far the ledger has read, kept in the ledger itself: whatever happens to the rows happens to this too."""

from collections import Counter
from typing import Self

from pydantic import Field

from claimledger.ledger.database import Database
from claimledger.schemas.verdict import Frozen
from claimledger.streams.kafka import Offsets


class CheckpointMovedError(Exception):
    """The stored checkpoint is not the one expected: the ledger was emptied or rolled back, or has a second writer."""


class Checkpoint(Frozen):
    number: int = 0
    next_offsets: list[tuple[str, int, int]] = Field(default_factory=list)
    """Topic, partition and offset: every event before it is stored."""
    topic_ids: dict[str, str] = Field(default_factory=dict)
    """A topic that is made anew has another id, and its offsets start again."""
    deleted: dict[str, int] = Field(default_factory=dict)
    """By topic: how many stored events went with an earlier topic of that name."""
    trying: list[tuple[str, int, int]] = Field(default_factory=list)
    """Where the batch that is being written ends. Found at start, it means that the last process died in it."""
    deaths: int = 0

    @property
    def offsets(self) -> Offsets:
        return unlisted(self.next_offsets)

    def deleted_by(self, topic_ids: dict[str, str]) -> dict[str, int]:
        """`deleted`, once the topics have these ids."""
        deleted = Counter(self.deleted)
        for topic, _, offset in self.next_offsets:
            if topic_ids.get(topic) != self.topic_ids.get(topic):
                deleted[topic] += offset
        return dict(+deleted)

    @classmethod
    def load(cls, database: Database) -> Self:
        stored = database.value("SELECT checkpoint FROM checkpoints ORDER BY number DESC LIMIT 1")
        return cls.model_validate_json(stored) if stored else cls()

    def confirm(self, database: Database) -> None:
        """Raises CheckpointMovedError unless this is the stored one."""
        if self.load(database) != self:
            raise CheckpointMovedError

    def then(self, database: Database, **changes: object) -> Self:
        """Stores the next checkpoint, in one statement that does nothing unless this is still the stored one."""
        following = self.model_copy(update={**changes, "number": self.number + 1})
        database.run(
            "INSERT INTO checkpoints SELECT {number:UInt64} + 1, {checkpoint:String}"
            " WHERE (SELECT max(number) FROM checkpoints) = {number:UInt64}",
            number=self.number,
            checkpoint=following.model_dump_json(),
        )
        following.confirm(database)
        return following


def listed(offsets: Offsets) -> list[tuple[str, int, int]]:
    return [(topic, partition, offset) for (topic, partition), offset in sorted(offsets.items())]


def unlisted(offsets: list[tuple[str, int, int]]) -> Offsets:
    return {(topic, partition): offset for topic, partition, offset in offsets}
