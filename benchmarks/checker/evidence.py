"""What was sent, and what the topics and the ledger hold. Times are the broker's append times, in milliseconds.

A pair's key is `run_id/record_id`.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Problem(NamedTuple):
    kind: str
    about: str


class Sent(NamedTuple):
    acknowledged: set[tuple[str, str]]
    """Topics and keys."""
    undecodable: set[str]
    unverifiable: set[str]


class Half(NamedTuple):
    """The first copy of a record or a response."""

    topic: str
    partition: int
    offset: int
    at: int


@dataclass(slots=True)
class Pair:
    record: Half | None = None
    response: Half | None = None
    duplicates: int = 0
    accepted: bool = False
    """By `verify`."""

    @property
    def halves(self) -> list[Half]:
        return [half for half in (self.record, self.response) if half]


class Run(NamedTuple):
    at: int
    keys: set[str]


class Verdict(NamedTuple):
    topic: str
    at: int
    id: str
    key: str | None
    kind: str
    codes: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: str | None = None
    about: tuple[str, int, int] | None = None
    """The position of the event, for a verdict that has no key."""


class Report(NamedTuple):
    at: int
    run_id: str
    revision: int
    state: str
    judged: int
    verified: int
    gap: int
    missing: frozenset[str] = frozenset()


class Commit(NamedTuple):
    """The join had committed these offsets by this time."""

    at: int
    offsets: dict[tuple[str, int], int]


@dataclass
class Evidence:
    deadline: int
    sent: Sent
    runs: dict[str, Run]
    pairs: dict[str, Pair]
    verdicts: list[Verdict]
    reports: list[Report]
    commits: list[Commit]
    ledger_verdict_ids: list[str]
    ledger_runs: dict[str, tuple[str, int]]
    """Each run's state and how many it judged."""
    ledger_inputs: set[tuple[str, str]]

    @cached_property
    def _by_key(self) -> dict[tuple[str | None, str], list[Verdict]]:
        grouped = defaultdict(list)
        for verdict in self.verdicts:
            grouped[verdict.key, verdict.kind].append(verdict)
        return grouped

    def verdicts_on(self, key: str, kind: str) -> list[Verdict]:
        return self._by_key.get((key, kind), [])

    def whole_at(self, key: str) -> float:
        """From when the pair could be judged: never, if a half is lost or cannot be read."""
        pair = self.pairs.get(key)
        if pair and pair.record and pair.response and key not in self.sent.undecodable:
            return max(pair.record.at, pair.response.at)
        return float("inf")

    def should_verify(self, key: str) -> bool:
        return self.whole_at(key) < float("inf") and self.pairs[key].accepted and key not in self.sent.unverifiable
