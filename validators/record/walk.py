"""Following a path's steps through a record: its objects, lists, name/value entries and JSON in strings."""

from typing import Any

from claimledger.validators.json_text import looks_like_json
from claimledger.validators.record.hidden import Hidden, Hiding, revealed
from claimledger.validators.record.paths import Steps, divide
from claimledger.validators.record.places import Place, name_key, value_keys
from claimledger.validators.record.values import fold


class Walk:
    """One attempt to follow steps through a record."""

    def __init__(self, steps: Steps, ignore_case: bool, covering: bool = False) -> None:
        self.steps = tuple(map(fold, steps)) if ignore_case else steps
        self.ignore_case = ignore_case
        self.covering = covering
        self.found: dict[object, Place] = {}
        self.work = 0
        """How many keys and members it has looked at."""
        self._seen: set[object] = set()

    def run(self, start: Place) -> list[Place]:
        self.visit(start, 0)
        return list(self.found.values())

    def visit(self, place: Place, at: int) -> None:
        """Follow the steps from number `at` on."""
        if at == len(self.steps) or (place.hiding is Hiding.WITHHELD and not self.covering):
            self.found[place.trail] = place
            return
        if (place.trail, at) in self._seen:
            return
        self._seen.add((place.trail, at))
        place = place.opened()
        if type(place.value) is dict:
            self.work += 10 + len(place.value)
            self._visit_object(place, at)
        elif type(place.value) is list:
            self._visit_list(place, at)
        elif self.covering and (self.steps[at:] == ("*",) or (type(place.value) is str and _is_broken(place.value))):
            self.found[place.trail] = place

    def _visit_object(self, place: Place, at: int) -> None:
        step = self.steps[at]
        if step == "*" and "*" not in place.value:
            for child in place.children():
                self.visit(child, at + 1)
            if self.covering:  # a list of one is often written as the object alone
                self.visit(place, at + 1)
            return
        for key in place.value:
            if taken := self._steps_taken(key, at):
                self.visit(place.child(key), at + taken)

    def _visit_list(self, place: Place, at: int) -> None:
        step = self.steps[at]
        if is_index(step):
            if int(step) < len(place.value):
                self.visit(place.child(int(step)), at + 1)
            return
        for element in place.children():
            if step == "*":
                self.visit(element, at + 1)
                continue
            self.visit(element, at)
            name = entry_name(element.value, self.covering)
            if name and (taken := self._steps_taken(name, at)):
                self.enter(element, at + taken)

    def enter(self, entry: Place, at: int) -> None:
        """Go on from an entry of a name/value list that was cited by its name."""
        for key in value_keys(entry.value):
            self.visit(entry.child(key), at)
        if at < len(self.steps):
            self.visit(entry, at)

    def _steps_taken(self, key: str, at: int) -> int:
        """How many steps the key stands for: none, one, or several when it holds dots or brackets."""
        if self.ignore_case:
            key = fold(key)
        if key == self.steps[at]:
            return 1
        if self.steps[at] not in key or ("." not in key and "[" not in key):
            return 0
        segments = divide(key)
        ahead = self.steps[at : at + len(segments)]
        if self.covering:
            return len(ahead) if all(step in (part, "*") for step, part in zip(ahead, segments, strict=False)) else 0
        return len(ahead) if ahead == segments else 0


def is_index(step: str) -> bool:
    return step.isdigit() and step.isascii() and len(step) < 10


def _is_broken(text: str) -> bool:
    return looks_like_json(text) and ":" in text


def entry_name(entry: Any, reveal: bool) -> str | None:
    """A hidden name matches no citation, so that a right guess looks like a wrong one."""
    key = name_key(entry)
    name = None if key is None else entry[key]
    if reveal and type(name) is Hidden:
        name = revealed(name)
    return name if type(name) is str else None
