"""Whether a value says that there is something, that there is nothing, or does not say."""

import re
from enum import IntEnum
from typing import Any, Final

from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.json_text import embedded
from claimledger.validators.record.hidden import Hidden

_EMPTY: Final = GRAMMAR["empty"] | {""}
_UNKNOWN: Final = GRAMMAR["unknown"]
_NEGATIVE: Final = GRAMMAR["no"] | {"none"}
_NAMED_NONE: Final = re.compile(r"\w{1,20}=none\b(?![,;])")
_MAX_SETTINGS: Final = 2000


class Presence(IntEnum):
    """Of several values, the highest speaks for all."""

    NOTHING = 0
    UNKNOWN = 1
    SOMETHING = 2


def presence(value: Any) -> Presence:
    """Hidden parts count. A list that has an object in it holds something, whatever the object says."""
    if type(value) is Hidden:
        return presence(value.value)
    if value is None:
        return Presence.UNKNOWN
    if type(value) is str:
        if (inner := embedded(value)) is not None:
            return presence(inner)
        if all_switched_off(value) or _NAMED_NONE.match(value):
            return Presence.NOTHING
        text = value.strip().lower().replace("_", " ")
        if text[:1] == "0" and not text.strip("0:-"):  # a duration or an id of all zeros
            return Presence.NOTHING
        return Presence.NOTHING if text in _EMPTY else Presence.UNKNOWN if text in _UNKNOWN else Presence.SOMETHING
    if type(value) is dict:
        return max(map(presence, value.values()), default=Presence.NOTHING)
    if type(value) is list:
        return max(map(_as_member, value), default=Presence.NOTHING)
    return Presence.SOMETHING if value else Presence.NOTHING


def all_switched_off(text: str) -> bool:
    """Whether a text is a list of named answers that all say no, as in "Roaming=false, Rooted=NEGATIVE"."""
    if "=" not in text or len(text) > _MAX_SETTINGS:
        return False
    answers = [
        setting.partition("=")[2].strip().lower() for setting in text.strip("{}[] ").replace(";", ",").split(",")
    ]
    return _NEGATIVE.issuperset(answers)


def _as_member(member: Any) -> Presence:
    if type(member) is Hidden:
        return _as_member(member.value)
    return Presence.SOMETHING if type(member) is dict and member else presence(member)


def truth(value: Any) -> bool | None:
    """A boolean, however it is spelled."""
    if type(value) is bool:
        return value
    if type(value) is str and len(value) < 9:
        text = value.strip().lower()
        return True if text in GRAMMAR["yes"] else False if text in GRAMMAR["no"] else None
    return None
