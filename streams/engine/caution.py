"""After a batch that did not finish, finds out whether one of its events is to blame."""

from contextlib import AbstractContextManager, nullcontext
from typing import Final

from claimledger.streams.engine.agent import Agent, Item
from claimledger.streams.engine.store import field_of
from claimledger.streams.kafka import Message, Offsets, reached

_TRIED: Final = "tried"
_DECIDING: Final = "deciding"


class Caution:
    """Events that were tried before are decoded under watch. If deciding on them keeps ending the process, they are
    taken one at a time, so that the marks fall on the culprit, which then decodes as a `checker_error`.
    """

    def __init__(self, agent: Agent) -> None:
        self._store = agent.store
        self._quarantine = agent.quarantine
        self._tried = {at: offset for at, offset in self._store.offsets(_TRIED).items() if at in self._store.own}
        self._singly = self._quarantine.guilty(_DECIDING)

    @property
    def singly(self) -> bool:
        if self._singly and reached(self._store.applied, self._tried):
            self._singly = False
            self._quarantine.pardon(_DECIDING)
        return self._singly

    def trying(self, positions: Offsets) -> None:
        """Notes how far a batch reaches, before anything is done with it."""
        furthest = {field_of(at): max(offset, self._tried.get(at, 0)) for at, offset in positions.items()}
        self._store.redis.hset(self._store.key(_TRIED), mapping=furthest)

    def suspects(self, batch: list[Message]) -> bool:
        return not reached(self._store.applied, self._tried) and any(
            message.offset < self._tried.get(message[:2], 0) for message in batch
        )

    def deciding(self, items: list[Item]) -> AbstractContextManager[None]:
        if not items or reached(self._store.applied, self._tried):
            return nullcontext()
        return self._quarantine.watching(items[0].message.place if self._singly else _DECIDING)
