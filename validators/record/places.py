"""A place in a record, and the ways to move on from it."""

from collections.abc import Iterator
from typing import Any, Final

from claimledger.schemas.limits import MAX_DEPTH
from claimledger.validators.json_text import embedded
from claimledger.validators.record.hidden import Hidden, Hiding
from claimledger.validators.record.paths import Trail, extend

_NAME_KEYS: Final = ("name", "key", "displayname", "label", "field", "fieldname", "header", "parameter", "property")


class Place:
    """One value, and how it was reached. Unless `hiding` is SHOWN, report `safe_path` and never the value."""

    __slots__ = ("hiding", "parent", "path", "trail", "value")

    def __init__(self, value: Any, trail: Trail, path: str, parent: "Place | None", hiding: Hiding) -> None:
        while type(value) is Hidden:
            value, hiding = value.value, max(hiding, value.why)
        self.value = value
        self.trail = trail
        self.path = path
        self.parent = parent
        self.hiding = hiding

    def child(self, key: str | int) -> "Place":
        path = extend(self.path, key, self.value) if isinstance(key, str) else f"{self.path}[{key}]"
        return Place(self.value[key], (*self.trail, key), path, self, self.hiding)

    def opened(self) -> "Place":
        """This place, with JSON that it holds in a string parsed."""
        if type(self.value) is str and len(self.trail) < MAX_DEPTH and (inner := embedded(self.value)) is not None:
            return Place(inner, self.trail, self.path, self.parent, self.hiding)
        return self

    def children(self) -> list["Place"]:
        if type(self.value) is dict:
            return [self.child(key) for key in self.value]
        if type(self.value) is list:
            return [self.child(index) for index in range(len(self.value))]
        return []

    def descendants(self) -> Iterator["Place"]:
        """This place and all beneath it, hidden ones and JSON in strings too, in the record's order."""
        stack = [self]
        while stack:
            place = stack.pop()
            yield place
            stack.extend(reversed(place.opened().children()))

    def leaves(self) -> Iterator["Place"]:
        """The scalars and empty containers at or beneath this place."""
        for place in self.descendants():
            if not place.value or type(place.value) not in (dict, list):
                yield place

    @property
    def safe_path(self) -> str:
        """The path as far as it may be reported: the keys beneath a withheld place are withheld too."""
        place = self
        while place.parent and place.parent.hiding > Hiding.CUT:
            place = place.parent
        return place.path

    @property
    def shape(self) -> Trail:
        """The trail without its indexes."""
        return tuple(key for key in self.trail if type(key) is str)


def root(tree: Any) -> Place:
    return Place(tree, (), "", None, Hiding.SHOWN)


def name_key(entry: Any) -> str | int | None:
    """Where an entry of a name/value list keeps its name: `{"Name": …, "Value": …}` or `[name, value]`."""
    if type(entry) is list:
        return 0 if len(entry) == 2 and type(entry[0]) in (str, Hidden) else None
    if type(entry) is not dict or len(entry) > 8 or not value_keys(entry):
        return None
    keys = {key.lower().replace("_", "").lstrip("@"): key for key in entry}
    for wanted in _NAME_KEYS:
        if wanted in keys:
            return keys[wanted]  # type: ignore[no-any-return]
    return next((key for lowered, key in keys.items() if lowered.endswith(("name", "key"))), None)


def value_keys(entry: dict[str, Any] | list[Any]) -> list[Any]:
    """Where such an entry keeps its value: `Value`, `intValue`, or both of `OldValue` and `NewValue`."""
    if isinstance(entry, list):
        return [1]
    return [key for key in entry if "value" in key.lower() and not key.lower().endswith("type")]
