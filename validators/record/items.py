"""The evidence items of a record."""

from typing import Any

from claimledger.validators.record.hidden import holds_hidden, revealed
from claimledger.validators.record.lookup import Lookup, covered
from claimledger.validators.record.places import Place
from claimledger.validators.record.values import fold, number
from claimledger.validators.settings import Evidence


class Items:
    """The members of the list, or of the object keyed by id, that a procedure's `evidence.items` names."""

    def __init__(self, evidence: Evidence, lookup: Lookup) -> None:
        self._by_trail: dict[object, tuple[Place, object]] = {}
        self._by_id: dict[object, list[Place]] = {}
        self.ids: list[Any] = []
        """Those that the model is shown."""
        self.hides_ids = False
        for container in covered(lookup.start, evidence.items):
            container = container.opened()
            is_item = type(container.value) is dict and bool(covered(container, evidence.id))
            for item in [container] if is_item else container.children():
                self._add(item, next(iter(covered(item, evidence.id)), None))

    def _add(self, item: Place, own_id: Place | None) -> None:
        given = own_id.value if own_id else item.trail[-1] if type(item.trail[-1]) is str else None
        self._by_trail[item.trail] = (item, item.trail if given is None else identity(given))
        if (own_id or item).hiding or holds_hidden(given):
            self.hides_ids = True
        elif given is not None:
            self.ids.append(given)
            self._by_id.setdefault(identity(given), []).append(item)

    def named(self, given: Any) -> list[Place]:
        """The shown items with this id: one, unless the record repeats it."""
        return self._by_id.get(identity(given), [])

    def around(self, place: Place) -> tuple[Place, object] | None:
        """The item that a place lies in, with its identity."""
        for length in range(len(place.trail), 0, -1):
            if found := self._by_trail.get(place.trail[:length]):
                return found
        return None


def identity(value: Any) -> object:
    """What tells one id, or one visitor, from another."""
    value = revealed(value)
    amount = number(value)
    if amount is not None and amount == amount.to_integral_value() and "e" not in str(value).lower():
        return amount
    return fold(str(value))
