"""Every decision about one record and its responses. Pure: what it is told in any order ends the same way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple, Self

import msgpack

from claimledger.schemas.position import digest, unreadable_id
from claimledger.streams import ranks

Reason = Literal["answer", "disabled", "timeout", "conflict"]

RECORD: Final = 0
"""The record's slot. A response's slot is its attempt."""

_REMEMBERED_CONFLICTS: Final = 20


class Ref(NamedTuple):
    """An event, without its content."""

    digest: str
    partition: int
    offset: int
    arrived: int

    def place(self, slot: int) -> str:
        return f"{topic_of(slot)}:{self.partition}:{self.offset}"


def topic_of(slot: int) -> str:
    return "records" if slot == RECORD else "responses"


class Decision(NamedTuple):
    """A verdict to make. `attempt` names the response, if it concerns one; `other` is a conflicting event."""

    verdict_id: str
    reason: Reason
    rank: int
    attempt: int | None
    record: Ref | None
    response: Ref | None
    other: Ref | None
    supersedes: list[str]
    superseded_by: str | None
    disputed: bool


@dataclass(slots=True)
class Pair:
    """Once settled, this is all that Redis keeps of a pair."""

    run_id: str
    record_id: str
    slots: dict[int, Ref] = field(default_factory=dict)
    procedure_id: str | None = None
    procedure_version: str | None = None
    issued: dict[str, int] = field(default_factory=dict)
    """The rank of each verdict decided so far."""
    conflicts: list[tuple[int, Ref]] = field(default_factory=list)
    corrections: int = 0

    def dump(self) -> bytes:
        """Digests are stored as bytes, which halves them."""
        slots, conflicts = _packed(self.slots.items()), _packed(self.conflicts)
        issued = [(bytes.fromhex(verdict_id), rank) for verdict_id, rank in self.issued.items()]
        return bytes(
            msgpack.packb((slots, self.procedure_id, self.procedure_version, issued, conflicts, self.corrections))
        )

    @classmethod
    def load(cls, run_id: str, record_id: str, stored: bytes | None) -> Self:
        if stored is None:
            return cls(run_id, record_id)
        slots, procedure_id, version, issued, conflicts, corrections = msgpack.unpackb(stored)
        ranked = {verdict_id.hex(): rank for verdict_id, rank in issued}
        return cls(run_id, record_id, dict(_refs(slots)), procedure_id, version, ranked, _refs(conflicts), corrections)

    @property
    def arrived(self) -> int:
        return min([ref.arrived for ref in self.slots.values()])

    @property
    def waiting(self) -> bool:
        """No verdict stands for it, so it is under a deadline."""
        return max(self.issued.values(), default=0) < ranks.timeout(self.corrections)

    @property
    def unjudged(self) -> list[int]:
        """The attempts that have their record and still lack a verdict."""
        if len(self.slots) < 2 or RECORD not in self.slots:
            return []
        judged = self.issued.values()
        return [each for each in sorted(self.slots) if each and ranks.answer(each, self.corrections) not in judged]

    def take(self, slot: int, ref: Ref, replaces: str | None = None) -> list[Decision]:
        """Takes an event in. The first content in a slot stays, unless a resent event corrects it."""
        first = self.slots.setdefault(slot, ref)
        corrects = replaces is not None and replaces in self._places(slot)
        if self.corrections and first != ref and ref.arrived <= first.arrived and not corrects:
            return []  # overruled by a correction, and only being replayed
        if corrects and ref.arrived >= first.arrived and (first.digest != ref.digest or self._disputed(slot)):
            self.slots[slot] = ref
            self.conflicts = [each for each in self.conflicts if each[0] != slot]
            self.corrections += 1
            return self._standing_conflicts()
        if replaces is not None and not corrects:
            self.issued.setdefault(unreadable_id(replaces), ranks.ALONE)
        if first.digest == ref.digest or any((slot, ref.digest) == (at, each.digest) for at, each in self.conflicts):
            return []
        decisions = self._conflict(slot, ref)
        if len(self.conflicts) < _REMEMBERED_CONFLICTS:
            self.conflicts.append((slot, ref))
        else:
            del self.issued[decisions[0].verdict_id]
        return decisions

    def judge(self) -> list[Decision]:
        """With its procedure in force."""
        return [
            decision
            for attempt in self.unjudged
            for decision in self._decide("answer", ranks.answer(attempt, self.corrections), attempt)
        ]

    def refuse(self) -> list[Decision]:
        """With its procedure disabled. It can still be judged afterwards."""
        return [
            decision
            for attempt in self.unjudged
            for decision in self._decide("disabled", ranks.disabled(attempt, self.corrections), attempt)
        ]

    def time_out(self) -> list[Decision]:
        """With the topics read up to its deadline."""
        return self._decide("timeout", ranks.timeout(self.corrections), max(self.slots) or None) if self.waiting else []

    def _places(self, slot: int) -> list[str]:
        return [ref.place(at) for at, ref in [(slot, self.slots[slot]), *self.conflicts] if at == slot]

    def _disputed(self, slot: int) -> bool:
        return any(at == slot for at, _ in self.conflicts)

    def _standing_conflicts(self) -> list[Decision]:
        """A correction outranks everything before it, so what it did not settle is said again."""
        return [decision for slot, ref in self.conflicts for decision in self._conflict(slot, ref)]

    def _conflict(self, slot: int, other: Ref) -> list[Decision]:
        return self._decide("conflict", ranks.conflict(self.corrections), slot or None, other)

    def _decide(self, reason: Reason, rank: int, attempt: int | None, other: Ref | None = None) -> list[Decision]:
        record, response = self.slots.get(RECORD), self.slots.get(attempt) if attempt else None
        if other:
            judged = sorted([self.slots[attempt or RECORD].digest, other.digest])
        else:
            judged = [record.digest if record else "", response.digest if response else ""]
        verdict_id = digest(reason, self.run_id, self.record_id, f"{attempt or 0}.{self.corrections}", *judged)
        if verdict_id in self.issued:
            return []
        below, above = [], None
        if self.issued:
            below = [each for each, its_rank in self.issued.items() if its_rank < rank]
            highest = max(self.issued, key=self.issued.__getitem__)
            above = highest if self.issued[highest] > rank else None
        self.issued[verdict_id] = rank
        return [
            Decision(verdict_id, reason, rank, attempt, record, response, other, below, above, bool(self.conflicts))
        ]


def _packed(refs: Iterable[tuple[int, Ref]]) -> list[tuple[int, bytes, int, int, int]]:
    return [(slot, bytes.fromhex(ref.digest), ref.partition, ref.offset, ref.arrived) for slot, ref in refs]


def _refs(packed: list[tuple[int, bytes, int, int, int]]) -> list[tuple[int, Ref]]:
    return [(slot, Ref(raw.hex(), partition, offset, arrived)) for slot, raw, partition, offset, arrived in packed]
