"""A proven citation, in the words that a sentence about it would use."""

from claimledger.validators.english.lexicon import Lexicon, Sides
from claimledger.validators.english.names import name_of, name_within
from claimledger.validators.record.places import Place, name_key, value_keys


class Cited:
    __slots__ = ("concepts", "is_entry", "name", "place", "quote", "roles", "value")

    def __init__(self, places: list[Place], quote: str, lexicon: Lexicon) -> None:
        self.place = place = places[0]
        self.value = place.value if len(places) == 1 else [each.value for each in places]
        self.quote = quote
        keys = [key for key in place.trail if type(key) is str]
        label = _entry_name(place)
        self.is_entry = label is not None
        """Whether it is the value of an entry in a name/value list."""
        if label is not None:
            keys[-1:] = [f"{place.trail[-1]} {label}"] if type(place.trail[-1]) is str else [*keys[-1:], label]
        names = [name_of(key[:100], lexicon) for key in keys]
        self.name = name_within(keys[-2][:100] if len(keys) > 1 else "", keys[-1][:100], lexicon)
        self.concepts = frozenset().union(*[name.concepts for name in names])
        """The words of its whole path."""
        self.roles: Sides = {line: side for name in names for line, side in name.roles.items()}


def _entry_name(place: Place) -> str | None:
    entry = place.parent
    if not entry or not entry.trail or type(entry.trail[-1]) is not int:
        return None
    key = name_key(entry.value)
    if key is None or place.trail[-1] not in value_keys(entry.value):
        return None
    return entry.value[key] if type(entry.value[key]) is str else None
