"""A run's ids, as one sorted set in Redis. An id's score says what is known of it, so a count is a range's size.

Nothing is incremented: learning a thing twice changes no score, and so no count.
"""

from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from claimledger.schemas.outputs import Missing, Stage
from claimledger.streams import ranks

DECLARED: Final = 1 << 43
ANSWERED: Final = 1 << 42
VERIFIED: Final = 1 << 41
"""The verdict that stands is verified."""
RECORD: Final = 1 << 40
RESPONSE: Final = 1

_CLASSES: Final = range(0, 2 * DECLARED, RECORD)
"""The lowest score of each combination of the four high flags."""
_KINDS: Final = ("timeout", "answer", "error", "conflict")
_RANK_SHIFT: Final = 3
_STANDING: Final = RECORD - 2
"""The bits of the standing verdict's rank and kind."""

_LISTED_IDS: Final = 1000
_LISTED_CHARACTERS: Final = 50_000


def with_verdict(score: int, kind: str, rank: int, *, verified: bool) -> int:
    if kind == "answer":
        score |= ANSWERED
    standing = (score & _STANDING) >> _RANK_SHIFT
    if rank > standing:
        code = _KINDS.index(kind) if kind in _KINDS else 0
        return score & ~(_STANDING | VERIFIED) | rank << _RANK_SHIFT | code << 1 | (VERIFIED if verified else 0)
    return score & ~VERIFIED if rank == standing and not verified else score


def stage(score: int) -> Stage:
    """Where an id that was not judged was last seen."""
    kind = _KINDS[score >> 1 & 3]
    if kind == "conflict":
        return "conflict"
    if kind == "error":
        return "procedure" if ranks.is_disabled((score & _STANDING) >> _RANK_SHIFT) else "model_error"
    if score & RECORD:
        return "procedure" if score & RESPONSE else "record"
    return "response" if score & RESPONSE else "declared"


class Counts(NamedTuple):
    ids: int = 0
    received: int = 0
    judged: int = 0
    verified: int = 0


class Tally(NamedTuple):
    declared: Counts = Counts()
    undeclared: Counts = Counts()

    @property
    def everything(self) -> Counts:
        return Counts(*map(sum, zip(*self, strict=True)))


def count(redis: Any, keys: list[str]) -> Iterator[Tally]:
    """One tally for each run's key."""
    pipeline = redis.pipeline(transaction=False)
    for key in keys:
        for low in _CLASSES:
            pipeline.zcount(key, low, low + RECORD - 1)
    answers = iter(pipeline.execute())
    for _ in keys:
        sizes = {low: next(answers) for low in _CLASSES}
        yield Tally(_counts(sizes, DECLARED), _counts(sizes, 0))


def _counts(sizes: dict[int, int], declared: int) -> Counts:
    def having(flags: int) -> int:
        return sum(size for low, size in sizes.items() if low & DECLARED == declared and low & flags == flags)

    return Counts(having(0), having(RECORD), having(ANSWERED), having(ANSWERED | VERIFIED))


def missing(redis: Any, key: str, *, declared: bool) -> list[Missing]:
    """The first of the declared, or of the undeclared, ids that have no answer."""
    low = DECLARED if declared else 0
    found = _first(redis, key, low, low + ANSWERED)
    return [Missing(record_id=record_id, stage=stage(score)) for record_id, score in found]


def unexpected(redis: Any, key: str) -> list[str]:
    return [record_id for record_id, _ in _first(redis, key, 0, DECLARED)]


def _first(redis: Any, key: str, low: int, high: int) -> list[tuple[str, int]]:
    found, characters = [], 0
    for member, score in redis.zrangebyscore(key, low, high - 1, 0, _LISTED_IDS, withscores=True):
        if (characters := characters + len(member)) > _LISTED_CHARACTERS:
            break
        found.append((member.decode(), int(score)))
    return sorted(found)
