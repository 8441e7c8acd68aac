"""A proven citation, in the words that a sentence about it would use."""

import re
from typing import Any, Final

from claimledger.validators.english.keys import Key
from claimledger.validators.english.mentions import Mention, mention_at
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.instants import from_epoch
from claimledger.validators.record.places import Place, name_key, value_keys
from claimledger.validators.record.presence import truth
from claimledger.validators.record.values import number

_IP: Final = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?::[0-9]+)?")
_DATE: Final = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class Cited:
    __slots__ = ("_mention", "concepts", "is_entry", "key", "kind", "name", "place", "quote", "roles", "value")

    def __init__(self, places: list[Place], quote: str, key: Key) -> None:
        self.place = place = places[0]
        self.value: Any = place.value if len(places) == 1 else [each.value for each in places]
        self.quote = quote
        self.kind = kind_of(self.value)
        trail = place.trail
        label = _entry_name(place) if len(trail) > 2 and type(trail[-2]) is int else None
        self.is_entry = label is not None
        """Whether it is the value of an entry in a name/value list."""
        for step in trail if label is None else (*trail[:-1], f"{trail[-1]}_{label}".removeprefix("1_")):
            if type(step) is str:
                key = key[step]
        self.key = key
        self.name = key.name
        self.concepts = key.concepts
        self.roles = key.roles
        self._mention: list[Mention | None] = []

    @property
    def spelling(self) -> str:
        """The value as a sentence would write it, in lower case: without brackets, a scheme or a port."""
        value = self.value[0] if type(self.value) is list and len(self.value) == 1 else self.value
        if type(value) not in (str, int) or self.quote:
            return ""
        text = str(value).lower().strip('[]" ')
        return text.rpartition(":")[2] if self.kind == "address" else text

    def mention_in(self, sentence: Sentence) -> Mention | None:
        """How its claim's sentence introduces the value, if it spells it out, whole or by a part that stands for it."""
        if not self._mention:
            text = self.spelling
            span = sentence.find(text) if 0 < len(text) < 200 else None
            short = text.partition(":")[0] if self.kind == "ip" else text.rpartition("\\")[2]
            if not span and short and short != text:
                span = sentence.find(short)
            self._mention.append(mention_at(sentence, span) if span else None)
        return self._mention[0]


def kind_of(value: Any) -> str:
    """`flag`, `number`, `time`, `ip`, `address`, `text`, or a type's name. Only like values get mixed up."""
    if type(value) is str:
        if value[:1] > "9" or not value:
            if len(value) < 9 and truth(value) is not None:
                return "flag"
            return "address" if "@" in value and " " not in value else "text"
        if _IP.fullmatch(value):
            return "ip"
        if _DATE.match(value):
            return "time"
    elif type(value) is bool:
        return "flag"
    if (amount := number(value)) is not None:
        return "time" if amount >= 10**9 and from_epoch(amount) else "number"
    return type(value).__name__ if type(value) is not str else "address" if "@" in value else "text"


def _entry_name(place: Place) -> str | None:
    entry = place.parent.value if place.parent else {}
    key = name_key(entry)
    if key is None or place.trail[-1] not in value_keys(entry):
        return None
    return entry[key] if type(entry[key]) is str else None
