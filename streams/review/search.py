"""Finds verdicts by id on the topics, however old, a slice at a time so that no review waits for another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.outputs import VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams.engine.agent import Agent
from claimledger.streams.kafka import Message, Offsets, reached

_FIRST_SLICE: Final = 500
_LARGEST_SLICE: Final = 10_000


@dataclass
class _Sweep:
    """A walk from the newest verdicts to the oldest, on behalf of some ids."""

    ids: set[str]
    before: Offsets
    slice: int = _FIRST_SLICE


class Search:
    """Redis keeps no index of verdicts, which would grow for ever. A review that names the position needs no sweep."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._wanted: set[str] = set()
        self._sweeps: list[_Sweep] = []
        self.read: Offsets = {}
        """New verdicts have been looked through up to here."""

    def swept(self, verdict_id: str) -> bool:
        """Whether it is known not to lie before `read`."""
        return verdict_id in self._wanted and not any(verdict_id in sweep.ids for sweep in self._sweeps)

    def advance(self, wanted: dict[str, Position | None]) -> dict[str, VerdictEvent]:
        """`wanted` has every id that is still looked for, with where it is said to be. Returns those found."""
        broker, archive = self._agent.broker, self._agent.archive
        new = wanted.keys() - self._wanted
        hints = [at for each in new if (at := wanted[each]) and at.topic in VERDICT_TOPICS]
        found = self._among(archive.read_back(hints).values(), set(wanted))
        old, self._wanted = self._wanted & wanted.keys(), wanted.keys() - found.keys()
        if not self._wanted:
            self._sweeps = []
            return found

        ends = broker.ends(VERDICT_TOPICS)
        if old:
            found |= self._between(self.read, ends)
        self.read = ends
        if new - found.keys():
            self._sweeps.append(_Sweep(new - found.keys(), ends))
        self._sweeps = [sweep for sweep in self._sweeps if sweep.ids & self._wanted]
        if self._sweeps:
            found |= self._sweep()
        self._wanted -= found.keys()
        return found

    def _sweep(self) -> dict[str, VerdictEvent]:
        """Moves the newest sweep on. It takes over an older one when it catches up with it."""
        sweep, first = self._sweeps[-1], self._agent.broker.starts(VERDICT_TOPICS)
        starts = {at: max(first.get(at, 0), offset - sweep.slice) for at, offset in sweep.before.items()}
        found = self._between(starts, sweep.before)
        sweep.before, sweep.slice = starts, min(2 * sweep.slice, _LARGEST_SLICE)
        while len(self._sweeps) > 1 and reached(self._sweeps[-2].before, starts):
            sweep.ids |= self._sweeps.pop(-2).ids
        if reached(first, starts):
            self._sweeps.pop()
        return found

    def _between(self, starts: Offsets, ends: Offsets) -> dict[str, VerdictEvent]:
        found: dict[str, VerdictEvent] = {}
        for batch in self._agent.archive.read(starts, ends):
            found |= self._among(batch, self._wanted)
        return found

    def _among(self, messages: Iterable[Message], ids: set[str]) -> dict[str, VerdictEvent]:
        codec, found = self._agent.broker.codec, {}
        for message in messages:
            try:
                (verdict_id,) = codec.glance(VerdictEvent, message.value, ("verdict_id",))
                if verdict_id in ids:
                    found[verdict_id] = codec.decode_as(VerdictEvent, message.value)
            except UnreadableError:
                continue
        return found
