"""Finding the places that a written path names."""

from typing import Any, Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.limits import MAX_DEPTH
from claimledger.validators.json_text import embedded, looks_like_json
from claimledger.validators.lazy import lazy
from claimledger.validators.record.hidden import Hidden
from claimledger.validators.record.paths import Steps, Trail, divide, parse
from claimledger.validators.record.places import Place
from claimledger.validators.record.values import fold
from claimledger.validators.record.walk import Walk, entry_name, is_index

_MAX_PATH_LENGTH: Final = 10_000
_MAX_WORK: Final = 10_000_000
"""Keys looked at for one answer: some seconds. Only thousands of inexact paths into a huge record come near it."""


class Lookup:
    """Resolves cited fields beneath one place: by exact path, else ignoring case, else by a path's ending."""

    def __init__(self, start: Place) -> None:
        self.start = start
        self._work = 0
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
            elif type(node) is list and is_index(step) and int(step) < len(node):
                place = place.child(int(step))
            else:
                return None
        return None if place.hiding else place

    def _search(self, field: str) -> list[Place]:
        if self._work > _MAX_WORK:
            raise UnreadableError(
                "The claims need too many searches of the record. Cite exact paths.", "limit_exceeded"
            )
        if len(field) > _MAX_PATH_LENGTH:
            return []
        readings = [steps for steps in dict.fromkeys((parse(field), divide(field), (field,))) if steps]
        readings = [steps for steps in readings if len(steps) <= 2 * MAX_DEPTH]
        for ignore_case in (False, True):
            for steps in readings:
                walk = Walk(steps, ignore_case)
                found = walk.run(self.start)
                self._work += walk.work
                if found:
                    return [place for place in found if place.path == field and not place.hiding] or found
        return self._by_ending(readings[0]) if readings else []

    def _by_ending(self, steps: Steps) -> list[Place]:
        walk = Walk(steps, ignore_case=True)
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
        elif name := entry_name(child, False):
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
        walk = Walk(steps, ignore_case=True, covering=True)
        walk.run(start)
        found |= walk.found
    return list(found.values())
