"""Which of the places that a field names hold what a claim cites."""

from typing import Any, Final

from claimledger.validators.json_text import dump
from claimledger.validators.lazy import lazy
from claimledger.validators.record.hidden import holds_hidden
from claimledger.validators.record.places import Place
from claimledger.validators.record.quotes import excerpt
from claimledger.validators.record.values import fold_in_place, meaning, same

_FEW: Final = 8


class Candidates:
    """The shown places that one field names. Kept for the whole answer, so that many claims cost one pass."""

    def __init__(self, places: list[Place], hides: bool) -> None:
        self.places = [place for place in places if not place.hiding]
        self.incomplete = hides and any(place.hiding or holds_hidden(place.value) for place in places)
        """Whether the field also names something that is not shown."""

    def holding(self, value: Any) -> list[Place]:
        """A place that equals the value, else a list's member that does, else all places if the value lists them."""
        for place in self._whole if len(self._whole) <= _FEW else self._by_meaning.get(meaning(value), ()):
            if same(value, place.value):
                return [place]
        fans_out = len(self.places) > 1 or any(type(key) is int for key in self.places[0].trail)
        if type(value) is list and fans_out and not self.incomplete:
            values = [place.value for place in self.places]
            if same(value, values):
                return self.places
        return []

    def quoting(self, quote: str) -> tuple[Place, str] | None:
        """A text that holds the quote, and the text's own spelling of it."""
        longest = max(fold_in_place(quote).split(), key=len)
        for place in [place for place, text in self._texts if longest in text]:
            if type(place.value) is str:
                if (found := excerpt(quote, place.value)) is not None:
                    return place, found
            elif same(quote, place.value):
                return place, str(quote).strip().lower()
        return None

    @lazy
    def rivals(self) -> list[Place]:
        """One place for each different path, when these paths hold different values."""
        groups: dict[object, list[Place]] = {}
        for place in self.places:
            groups.setdefault(place.shape, []).append(place)
        if len(groups) < 2:
            return []
        held = {
            frozenset(place.trail if holds_hidden(place.value) else meaning(place.value) for place in group)
            for group in groups.values()
        }
        firsts = [group[0] for group in groups.values()]
        if len(held) == 1 and len(firsts) == len(self.places) and not self.incomplete:
            return [] if all(same(firsts[0].value, place.value) for place in firsts) else firsts
        return firsts if len(held) > 1 else []

    @lazy
    def _whole(self) -> list[Place]:
        """The places and their members, where every part is shown."""
        members = [
            member
            for place in self.places
            if type((opened := place.opened()).value) is list
            for member in opened.children()
        ]
        return [p for p in self.places + members if not (self.incomplete and (p.hiding or holds_hidden(p.value)))]

    @lazy
    def _by_meaning(self) -> dict[object, list[Place]]:
        index: dict[object, list[Place]] = {}
        for place in self._whole:
            index.setdefault(meaning(place.value), []).append(place)
        return index

    @lazy
    def _texts(self) -> list[tuple[Place, str]]:
        leaves = [leaf for place in self.places for leaf in place.leaves() if not leaf.hiding]
        return [(leaf, fold_in_place(leaf.value if type(leaf.value) is str else dump(leaf.value))) for leaf in leaves]
