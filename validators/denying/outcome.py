"""What the record says to a denial, and how to put that without copying a withheld value."""

from dataclasses import dataclass, field
from typing import Any, Final

from claimledger.validators.json_text import clip, show
from claimledger.validators.record.hidden import Hidden, Hiding, holds_hidden
from claimledger.validators.record.places import Place
from claimledger.validators.record.presence import Presence, presence

_MAX_LISTED: Final = 20


@dataclass(slots=True)
class Outcome:
    code: str | None
    """A finding's code, or None when the record supports the denial."""
    reason: str = ""
    places: list[Place] = field(default_factory=list)
    """What it rests on."""

    @property
    def rests_on_hidden(self) -> bool:
        return any(place.hiding or holds_hidden(place.value) for place in self.places)


def weigh(places: list[Place], of_record: bool = False) -> Outcome:
    """Anything held contradicts a denial. Not knowing supports only the statement that nothing was recorded."""
    if holding := [place for place in places if presence(place.value) is Presence.SOMETHING]:
        return contradicted(holding)
    unknown = [place for place in places if presence(place.value) is Presence.UNKNOWN]
    return unsupported(unknown) if unknown and not of_record else Outcome(None, places=places)


def contradicted(places: list[Place]) -> Outcome:
    listed = list(dict.fromkeys(map(_describe, places[:200])))
    more = ", and more" if len(listed) > _MAX_LISTED else ""
    return Outcome("denial_contradicted", f"the record has {'; '.join(listed[:_MAX_LISTED])}{more}", places)


def unsupported(places: list[Place]) -> Outcome:
    place = places[0]
    state = "does not settle it" if _is_secret(place) else f"is {show(_listable(place.value), 100)}"
    reason = f"{clip(place.safe_path, 200)} {state}. Not knowing is not absence: say that nothing was recorded"
    return Outcome("denial_unsupported", reason, places)


def _is_secret(place: Place) -> bool:
    return place.hiding > Hiding.CUT


def _describe(place: Place) -> str:
    path = clip(place.safe_path, 200)
    value = None if _is_secret(place) else _listable(place.value)
    if presence(value) is not Presence.SOMETHING and (place.hiding or holds_hidden(place.value)):
        return f"something withheld in {path}"
    return f"{path} = {show(value, 600)}"


def _listable(value: Any) -> Any:
    """The value with its cut items, and without what is withheld."""
    if type(value) is dict:
        return {key: _listable(child) for key, child in value.items() if _may_list(child)}
    if type(value) is list:
        return [_listable(child) for child in value if _may_list(child)]
    return _listable(value.value) if type(value) is Hidden else value


def _may_list(value: Any) -> bool:
    return type(value) is not Hidden or (value.why is Hiding.CUT and _may_list(value.value))
