"""A record's fields, found by the words of their names. Built only when a sentence needs it."""

from functools import cached_property
from typing import Any

from claimledger.schemas.limits import MAX_DEPTH
from claimledger.validators.english.lexicon import Lexicon, Sides
from claimledger.validators.english.names import Name, name_of, name_within
from claimledger.validators.json_text import embedded
from claimledger.validators.record.hidden import Hidden, Hiding, revealed
from claimledger.validators.record.paths import Trail
from claimledger.validators.record.places import Place, name_key, value_keys
from claimledger.validators.record.presence import Presence, presence


class Field:
    """A named value. Lighter than a Place, since one is made for every key of the record."""

    __slots__ = ("hiding", "name", "parent", "roles", "steps", "value")

    def __init__(self, name: Name, value: Any, steps: Trail, parent: "Field | None", hiding: Hiding) -> None:
        while type(value) is Hidden:
            value, hiding = value.value, max(hiding, value.why)
        self.name = name
        self.value = value
        self.steps = steps
        """From its parent's value to its own."""
        self.parent = parent
        self.hiding = hiding
        inherited = parent.roles if parent else {}
        self.roles: Sides = inherited | name.roles if name.roles else inherited
        """The roles of its whole path. The innermost wins."""

    @property
    def concepts(self) -> frozenset[str]:
        """The words of its whole path."""
        return self.name.concepts | self.parent.concepts if self.parent else self.name.concepts

    def place(self, start: Place) -> Place:
        place = self.parent.place(start) if self.parent else start
        for step in self.steps:
            place = place.opened().child(step)
        return place


class Fields:
    """Hidden fields are here too: check `Field.hiding` before reporting one."""

    def __init__(self, start: Place, lexicon: Lexicon) -> None:
        self.start = start
        self._lexicon = lexicon
        self.all: list[Field] = []
        self._add(start.value, (), None, start.hiding, len(start.trail))
        self._by_concept: dict[str, list[Field]] = {}
        for field in self.all:
            for concept in field.name.concepts:
                self._by_concept.setdefault(concept, []).append(field)

    @cached_property
    def unknown(self) -> list[Field]:
        """The fields that are null, or say "unknown"."""
        plain = [f for f in self.all if f.value is None or (type(f.value) is str and len(f.value) < 16)]
        return [field for field in plain if presence(field.value) is Presence.UNKNOWN]

    @cached_property
    def flags(self) -> list[Field]:
        return [
            f
            for f in self.all
            if type(f.value) is bool or (type(f.value) is str and f.value.lower() in ("true", "false"))
        ]

    @cached_property
    def lists(self) -> list[Field]:
        return [field for field in self.all if type(field.value) is list]

    def named_with(self, concepts: set[str] | frozenset[str]) -> list[Field]:
        """The fields that have any of these words in their own name."""
        return list(dict.fromkeys(field for concept in sorted(concepts) for field in self._by_concept.get(concept, ())))

    def _add(self, node: Any, steps: Trail, parent: Field | None, hiding: Hiding, depth: int) -> None:
        while type(node) is Hidden:
            node, hiding = node.value, max(hiding, node.why)
        if type(node) is str and depth < MAX_DEPTH:
            node = embedded(node)
        if type(node) is dict:
            outer = str(parent.steps[-1])[:100] if parent else ""
            for key, child in node.items():
                field = Field(name_within(outer, key[:100], self._lexicon), child, (*steps, key), parent, hiding)
                self.all.append(field)
                kind = type(child := field.value)
                if kind is dict or kind is list or (kind is str and child[:1] in "{["):
                    self._add(child, (), field, field.hiding, depth + 1)
        elif type(node) is list:
            for index, member in enumerate(node):
                self._add_entry(member, (*steps, index), parent, hiding)
                self._add(member, (*steps, index), parent, hiding, depth + 1)

    def _add_entry(self, entry: Any, steps: Trail, parent: Field | None, hiding: Hiding) -> None:
        while type(entry) is Hidden:
            entry, hiding = entry.value, max(hiding, entry.why)
        key = name_key(entry) if type(entry) is dict else None
        if key is not None and type(name := revealed(entry[key])) is str:
            if type(entry[key]) is Hidden:
                hiding = max(hiding, entry[key].why)
            for value_key in value_keys(entry):
                label = name_of(f"{value_key} {name}"[:100], self._lexicon)
                self.all.append(Field(label, entry[value_key], (*steps, value_key), parent, hiding))
