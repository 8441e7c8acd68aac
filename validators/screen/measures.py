"""The amounts that a record holds: in its fields, in its texts, and between its timestamps."""

import re
from itertools import combinations
from typing import Any, Final

from claimledger.validators.english.names import Name
from claimledger.validators.english.quantities import CARDINALS
from claimledger.validators.english.quantity import Unit, unit_of
from claimledger.validators.lazy import lazy
from claimledger.validators.record.instants import from_epoch, instant
from claimledger.validators.record.values import number

Measure = tuple[float, Unit | None]

_WITH_UNIT: Final = re.compile(r"\s*(-?[0-9]{1,15}(?:\.[0-9]+)?) ?([a-z%]+)\s*", re.IGNORECASE)
_IN_WORDS: Final = re.compile(rf"({'|'.join(CARDINALS)})[ _-]([a-z]+)")
_AMOUNT: Final = rf"(?<![\w.:/-])([0-9][0-9,]{{0,14}}(?:\.[0-9]+)?|{'|'.join(CARDINALS)})"
_COUNTED: Final = re.compile(rf"{_AMOUNT}(?<!,)[ -]?([a-z%]++)(?: ([a-z&]++))?(?: ([a-z&]++))?(?: ([a-z]++))?")
_NAMED: Final = re.compile(r"(?<![a-z])([a-z]{3,20}+)(?:/| |: |=)v?([0-9]{1,12}+)(?:\.[0-9]+)*+(?![a-z0-9-])")
_STAMP: Final = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9]{2}:[0-9]{2}:[0-9]{2}|(?<![\w.])[12][0-9]{9}(?:[0-9]{3}){0,3}(?!\w)"
)
_TIMESTAMP_WORDS: Final = frozenset({"time", "timestamp", "date", "ts", "created", "seen"})
_MAX_KEPT: Final = 2000
_MAX_STAMPS: Final = 60


def measure(value: Any, name: Name | None = None) -> Measure | None:
    """A value as an amount, in the unit that it or its field's name gives."""
    if type(value) is str and (match := _WITH_UNIT.fullmatch(value)) and (unit := _suffix(match[2].lower())):
        return float(match[1]), unit
    if type(value) is str and (match := _IN_WORDS.fullmatch(value.lower())) and (unit := unit_of(match[2])):
        return float(CARDINALS[match[1]]), unit
    amount = number(value)
    if amount is None or abs(amount) > 10**15:
        return None
    words = [word.text for word in name.words] if name else []
    units = [unit for word in words if word not in ("min", "h", "second") and (unit := unit_of(word))]
    if not units and from_epoch(amount) and not _TIMESTAMP_WORDS.isdisjoint(words):
        return None
    if units and units[-1][0] == "share" and 0 < amount < 1:
        return float(amount), None  # a `pct` below 1 is as often a fraction
    if not units and "ttl" in words:
        return float(amount), unit_of("second")
    return float(amount), units[-1] if units else None


def _suffix(text: str) -> Unit | None:
    return unit_of("second" if text == "s" else text)


class TextAmounts:
    """What the shown text says in numbers. Each kind is read when it is first needed."""

    def __init__(self, text: str) -> None:
        self._text = text

    def has(self, text: str) -> bool:
        """Whether it is written there by itself, and not as part of a timestamp."""
        return re.search(rf"(?<![\w:+-]){re.escape(text)}(?![\w:])", self._text) is not None

    @lazy
    def counted(self) -> list[tuple[float, list[str], str]]:
        """For "4 signals": the amount, the words after it, and the whole."""
        return [
            (float(CARDINALS.get(m[1], m[1].replace(",", ""))), [word for word in m.groups()[1:] if word], m[0])
            for m in list(_COUNTED.finditer(self._text))[:_MAX_KEPT]
        ]

    @lazy
    def named(self) -> list[tuple[float, str, str]]:
        """For "Chrome/108": the amount, the word before it, and the whole."""
        return [(float(match[2]), match[1], match[0]) for match in list(_NAMED.finditer(self._text))[:_MAX_KEPT]]

    @lazy
    def stamps(self) -> list[int]:
        """Each timestamp in seconds, as it is written, whatever its zone."""
        moments = [instant(text) or from_epoch(number(text) or 0) for text in set(_STAMP.findall(self._text))]  # type: ignore[arg-type]
        return sorted({int(moment.seconds) for moment in moments if moment})

    @lazy
    def spans(self) -> list[int] | None:
        """The seconds between any two timestamps. None when there are so many that any span could be meant."""
        if len(self.stamps) > _MAX_STAMPS:
            return None
        return [later - earlier for earlier, later in combinations(self.stamps, 2)]
