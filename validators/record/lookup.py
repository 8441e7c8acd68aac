"""Finding the places that a written path names."""

from typing import Any, Final

from claimledger.schemas.limits import MAX_DEPTH
from claimledger.validators.json_text import embedded, looks_like_json
from claimledger.validators.lazy import lazy
from claimledger.validators.record.hidden import Hidden, Hiding, revealed
from claimledger.validators.record.paths import Steps, Trail, divide, parse
from claimledger.validators.record.places import Place, name_key, value_keys
from claimledger.validators.record.values import fold

_MAX_PATH_LENGTH: Final = 10_000


class Lookup:
    """Resolves cited fields beneath one place: by exact path, else ignoring case, else by a path's ending."""

    def __init__(self, start: Place) -> None:
        self.start = start
        self._found: dict[str, list[Place]] = {}

    def find(self, field: str) -> list[Place]:
        """Every place that the field names, hidden ones too. Anything beneath a withheld place is that place."""
        if field not in self._found:
            direct = self._direct(field)
            self._found[field] = [direct] if direct else self._search(field)
        return self._found[field]

    def _direct(self, field: str) -> Place | None:
        """The common case, quickly: plain keys and indexes, all shown."""
        place = self.start
        for step in (field.replace("[", ".").replace("]", "") if "[" in field else field).split("."):
            node = place.value
            if type(node) is dict and step in node and step.isidentifier():
                path = f"{place.path}.{step}" if place.path else step
                place = Place(node[step], (*place.trail, step), path, place, place.hiding)
            elif type(node) is list and _is_index(step) and int(step) < len(node):
                place = place.child(int(step))
            else:
                return None
        return None if place.hiding else place

    def _search(self, field: str) -> list[Place]:
        if len(field) > _MAX_PATH_LENGTH:
            return []
        readings = [steps for steps in dict.fromkeys((parse(field), divide(field), (field,))) if steps]
        readings = [steps for steps in readings if len(steps) <= 2 * MAX_DEPTH]
        for ignore_case in (False, True):
            for steps in readings:
                if found := _Walk(steps, ignore_case).run(self.start):
                    return [place for place in found if place.path == field and not place.hiding] or found
        return self._by_ending(readings[0]) if readings else []

    def _by_ending(self, steps: Steps) -> list[Place]:
        walk = _Walk(steps, ignore_case=True)
        for trail, rest, is_entry in self._starts.get(walk.steps[0], ()):
            if walk.steps[1 : 1 + len(rest)] == rest:
                place = self.start
                for step in trail:
                    place = place.opened().child(step)
                (walk.enter if is_entry else walk.visit)(place, 1 + len(rest))
        return list(walk.found.values())

    @lazy
    def _starts(self) -> "_Starts":
        starts: _Starts = {}
        _index(self.start.value, (), starts, MAX_DEPTH - len(self.start.trail))
        return starts


_Starts = dict[str, list[tuple[Trail, Steps, bool]]]
"""Where an ending may begin, by its first segment: a trail, the segments that must follow because they are in the same
key, and whether the segment is the name of an entry."""


def _index(node: Any, trail: Trail, starts: _Starts, room: int) -> None:
    """`room` is the depth to which JSON in strings is still opened."""
    while type(node) is Hidden:
        node = node.value
    if type(node) is str and len(trail) < room:
        node = embedded(node)
    for step, child in node.items() if type(node) is dict else enumerate(node) if type(node) is list else ():
        inner = (*trail, step)
        if type(step) is str:
            starts.setdefault(key := fold(step), []).append((inner, (), False))
            segments = divide(key)[-10:] if "." in key else ()
            for at, segment in enumerate(segments):
                starts.setdefault(segment, []).append((inner, segments[at + 1 :], False))
        elif name := _entry_name(child, False):
            starts.setdefault(fold(name), []).append((inner, (), True))
        if child and (type(child) is not str or looks_like_json(child.lstrip('"'))):
            _index(child, inner, starts, room)


def covered(start: Place, path: str) -> list[Place]:
    """The places that a procedure's path covers, from `start` down and ignoring case.

    It errs towards covering more: `user` covers the key `user.email`, and a path into a string that looks like
    JSON, but cannot be parsed, covers the whole string.
    """
    found: dict[object, Place] = {}
    for steps in dict.fromkeys((parse(path), (path,))):
        walk = _Walk(steps, ignore_case=True, covering=True)
        walk.run(start)
        found |= walk.found
    return list(found.values())


class _Walk:
    """One attempt to follow steps through a record."""

    def __init__(self, steps: Steps, ignore_case: bool, covering: bool = False) -> None:
        self.steps = tuple(map(fold, steps)) if ignore_case else steps
        self.ignore_case = ignore_case
        self.covering = covering
        self.found: dict[object, Place] = {}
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
        if _is_index(step):
            if int(step) < len(place.value):
                self.visit(place.child(int(step)), at + 1)
            return
        for element in place.children():
            if step == "*":
                self.visit(element, at + 1)
                continue
            self.visit(element, at)
            name = _entry_name(element.value, self.covering)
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


def _is_index(step: str) -> bool:
    return step.isdigit() and step.isascii() and len(step) < 10


def _is_broken(text: str) -> bool:
    return looks_like_json(text) and ":" in text


def _entry_name(entry: Any, reveal: bool) -> str | None:
    """A hidden name matches no citation, so that a right guess looks like a wrong one."""
    key = name_key(entry)
    name = None if key is None else entry[key]
    if reveal and type(name) is Hidden:
        name = revealed(name)
    return name if type(name) is str else None
