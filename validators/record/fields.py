"""A record's fields, found by the words of their names. Built only when a sentence needs it."""

from collections.abc import Set
from typing import Any, Final

from claimledger.schemas.limits import MAX_DEPTH
from claimledger.validators.english.keys import Key, top_key
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.json_text import embedded
from claimledger.validators.lazy import lazy
from claimledger.validators.record.hidden import Hidden, Hiding, revealed
from claimledger.validators.record.paths import Trail
from claimledger.validators.record.places import Place, name_key, value_keys
from claimledger.validators.record.presence import Presence, presence

_FEW: Final = 200
"""So few fields are quicker to scan than to index."""


class Field:
    """A named value. Lighter than a Place, since one is made for every key of the record."""

    __slots__ = ("hiding", "indexes", "key", "parent", "step", "value")

    def __init__(self, key: Key, value: Any, indexes: Trail, step: str, parent: "Field | None", hiding: Hiding) -> None:
        self.key = key
        self.value = value
        self.indexes = indexes
        """From its parent's value to the object that has it, under the key `step`."""
        self.step = step
        self.parent = parent
        self.hiding = hiding

    @property
    def trail(self) -> Trail:
        """From the place where the fields start."""
        return (*(self.parent.trail if self.parent else ()), *self.indexes, self.step)

    def place(self, start: Place) -> Place:
        place = start
        for step in self.trail:
            place = place.opened().child(step)
        return place


class Fields:
    """Hidden fields are here too: check `Field.hiding` before reporting one."""

    def __init__(self, start: Place, lexicon: Lexicon) -> None:
        self.start = start
        self.all: list[Field] = []
        self._add(start.value, (), None, top_key(lexicon), start.hiding, len(start.trail))
        self.concepts: frozenset[str] = frozenset().union(*[field.key.name.concepts for field in self.all])
        """Every word in any name."""

    def named_with(self, concepts: Set[str]) -> list[Field]:
        """The fields that have any of these words in their own name."""
        wanted = self.concepts.intersection(concepts)
        if not wanted:
            return []
        if len(self.all) <= _FEW:
            return [field for field in self.all if not wanted.isdisjoint(field.key.name.concepts)]
        return list(dict.fromkeys(field for concept in sorted(wanted) for field in self._by_concept[concept]))

    @lazy
    def lowered(self) -> str:
        """Its short texts, for a quick test of whether any holds a word. Hidden ones are among them."""
        values = [field.value for field in self.all]
        values += [member for value in values if type(value) is list for member in value]
        return "\n".join([value for value in values if type(value) is str]).lower()

    @lazy
    def holding(self) -> dict[str, list[Field]]:
        """The fields that hold each short text, in lower case."""
        index: dict[str, list[Field]] = {}
        for field in self.all:
            if type(value := field.value) is str and len(value) <= 80:
                index.setdefault(value.lower(), []).append(field)
        return index

    @lazy
    def coded(self) -> list[Field]:
        """The fields that hold a boolean or a one-word code."""
        return [
            field
            for field in self.all
            if type(value := field.value) is bool or (type(value) is str and len(value) < 25 and value.isidentifier())
        ]

    @lazy
    def unknown(self) -> list[Field]:
        """The fields that are null, or say "unknown"."""
        return [
            field
            for field in self.all
            if field.value is None or (type(field.value) is str and field.value[:1] in "unUN<" and _is_unknown(field))
        ]

    @lazy
    def _by_concept(self) -> dict[str, list[Field]]:
        index: dict[str, list[Field]] = {}
        for field in self.all:
            for concept in field.key.name.concepts:
                index.setdefault(concept, []).append(field)
        return index

    def _add(self, node: Any, indexes: Trail, parent: Field | None, key: Key, hiding: Hiding, depth: int) -> None:
        if type(node) is str and depth < MAX_DEPTH:
            node = embedded(node)
        if type(node) is dict:
            for step, value in node.items():
                self.all.append(field := Field(key[step], value, indexes, step, parent, hiding))
                if (kind := type(value)) is str and not value.startswith(("{", "[")):
                    continue
                if kind is Hidden:
                    field.value, field.hiding = _opened(value, hiding)
                if value and kind is not int and kind is not bool:
                    self._add(field.value, (), field, field.key, field.hiding, depth + 1)
        elif type(node) is list:
            for index, member in enumerate(node):
                inner = hiding
                if type(member) is Hidden:
                    member, inner = _opened(member, hiding)
                if type(member) is dict:
                    self._add_entry(member, (*indexes, index), parent, key, inner)
                elif type(member) is str and not member.startswith(("{", "[")):
                    continue
                self._add(member, (*indexes, index), parent, key, inner, depth + 1)

    def _add_entry(self, entry: dict[str, Any], indexes: Trail, parent: Field | None, key: Key, hiding: Hiding) -> None:
        """An entry of a name/value list is a field by its name too."""
        naming = name_key(entry)
        if type(naming) is str and type(name := revealed(entry[naming])) is str:
            hiding = _opened(entry[naming], hiding)[1]
            for step in value_keys(entry):
                value, inner = _opened(entry[step], hiding)
                self.all.append(Field(key[f"{step}_{name}"], value, indexes, step, parent, inner))


def _is_unknown(field: Field) -> bool:
    """As "n/a" is, and `UnknownExposure` under the key `exposure`."""
    return presence(field.value) is Presence.UNKNOWN or field.value.lower() == f"unknown{field.step.lower()}"


def _opened(value: Any, hiding: Hiding) -> tuple[Any, Hiding]:
    while type(value) is Hidden:
        value, hiding = value.value, max(hiding, value.why)
    return value, hiding
