"""A number in a sentence, and whether it is true of a recorded amount."""

from dataclasses import dataclass, field
from typing import Final

from claimledger.validators.english import lists
from claimledger.validators.english.stems import singular

Unit = tuple[str, float]
"""A kind, and a size in seconds or bytes."""

UNITS: Final[dict[str, Unit]] = {
    spelling: (name.split()[0], float(name.split()[1]))
    for name, spellings in lists.named("units").items()
    for spelling in spellings
}
_BINARY: Final = {1e3: 2.0**10, 1e6: 2.0**20, 1e9: 2.0**30, 1e12: 2.0**40}
_UNSTATED: Final = {"time": (1, 1e-3, 1e-6, 1e-9), "size": (1,), "share": (1,)}


@dataclass(slots=True)
class Quantity:
    amount: float
    start: int
    end: int
    """Its place among the sentence's words, with its unit."""
    text: str
    step: float = 0
    """The size of its last digit, for a figure that may have been rounded."""
    relation: str = "="
    unit: Unit | None = None
    form: str = "digits"
    """Or `words`, `ordinal`, `times` or `vague`."""
    before: list[str] = field(default_factory=list)
    """The concepts that name it, nearest first: "severity of 5"."""
    after: list[str] = field(default_factory=list)
    """The concepts that it counts: "5 failed attempts"."""

    def fits(self, amount: float, unit: Unit | None = None) -> bool:
        """Whether the sentence is true of a recorded amount. One without a unit is tried in the usual ones."""
        if not self.unit or (unit and unit[0] != self.unit[0]):
            return self._holds(amount) or (0 < amount <= 1 < self.amount and self._is_percentage(amount))
        kind, size = self.unit
        recorded = [unit[1]] if unit else [*_UNSTATED[kind], size]
        if not unit and kind == "share":
            recorded = [1 if 0 <= amount <= 1 else size]
        elif not unit and self.relation not in ("=", "~"):
            recorded = recorded[:1] if amount > 50 * self.amount else recorded[-1:]
            recorded += [1e-3] if kind == "time" and amount >= 1e5 else []
        ratios = [each / size for each in recorded]
        if kind == "size":
            ratios += [_BINARY.get(each, each) / _BINARY.get(size, size) for each in recorded]
        return any(self._holds(amount * ratio, converted=ratio != 1) for ratio in ratios)

    def _is_percentage(self, amount: float) -> bool:
        return self.relation == "=" and amount < 1 and abs(amount * 100 - self.amount) < 1e-6

    def _holds(self, amount: float, converted: bool = False) -> bool:
        gap = abs(amount - self.amount)
        if self.relation == "=":
            rounded = converted or amount != int(amount) or self.step > 1
            return gap < 1e-9 or (rounded and gap < max(self.step or 1, 0.02 * self.amount) and gap < 0.3 * abs(amount))
        if self.relation == "~":
            return gap <= max(0.2 * abs(amount), (self.step or 1) / 2)
        if self.relation == "!=":
            return gap > 1e-9
        if gap < 1e-9:
            return "=" in self.relation
        return (amount > self.amount) == (">" in self.relation)


def unit_of(text: str) -> Unit | None:
    return UNITS.get(text) or UNITS.get(singular(text))
