"""When two values mean the same. Never by substring or similarity."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, Final

from claimledger.validators.json_text import embedded
from claimledger.validators.record.instants import Instant, from_epoch, instant

# Not casefold(), which would also equate look-alikes such as the long s and the "fi" ligature.
_FOLDED: Final = str.maketrans("‘’‚‛“”„‟ς", "''''\"\"\"\"σ")
_NUMBER: Final = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:e[+-]?[0-9]{1,3})?")
_WORDS: Final = {"true": True, "false": False, "null": None}


def fold_in_place(text: str) -> str:
    """Ignore case, Unicode composition and curly quotes."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text.lower()).translate(_FOLDED)


def fold(text: str) -> str:
    """Ignore outer space too."""
    return text.strip().lower() if text.isascii() else fold_in_place(text.strip()).replace("ß", "ss")


def number(value: Any) -> Decimal | None:
    """A number, or text that spells one as JSON would: "007" is a code, not 7."""
    if type(value) is int:
        return Decimal(value)
    if type(value) is float:
        return Decimal(repr(value)) if value - value == 0 else None
    if type(value) is str and _NUMBER.fullmatch(text := value.strip().lower()):
        return Decimal(text)
    return None


def meaning(value: Any) -> object:
    """A key that equal values share. A few that share it still differ, so `same` decides."""
    if type(value) is str:
        text = fold(value)
        if text in _WORDS:
            return text
        if (inner := embedded(value)) is not None:
            return meaning(inner)
        if _is_quoted(text):
            return meaning(text[1:-1])
        if moment := instant(text):
            return moment
    elif type(value) is list:
        return "list", len(value), sum(hash(meaning(member)) for member in value)
    elif type(value) is dict:
        return "object", len(value), sum(hash((fold(key), meaning(child))) for key, child in value.items())
    else:
        text = "null" if value is None else str(value).lower()
    amount = number(value)
    return text if amount is None else from_epoch(amount) or amount


def same(cited: Any, recorded: Any) -> bool:
    """Whether `cited` is the whole of `recorded`, which must hold nothing hidden."""
    kind = type(recorded)
    if type(cited) is kind and kind is not list and kind is not dict and cited == recorded:
        return True
    if type(cited) is str and kind is str and fold(cited) == fold(recorded):
        return True
    cited, recorded = _unwrapped(cited), _unwrapped(recorded)
    if type(cited) is list and type(recorded) is list:
        return len(cited) == len(recorded) and all(map(same, _in_order(cited), _in_order(recorded)))
    if type(cited) is dict and type(recorded) is dict:
        if cited.keys() != recorded.keys():
            size = len(recorded)
            cited, recorded = ({fold(key): child for key, child in side.items()} for side in (cited, recorded))
            if cited.keys() != recorded.keys() or len(recorded) != size:
                return False
        return all(same(cited[key], recorded[key]) for key in recorded)
    if type(cited) in (list, dict) or type(recorded) in (list, dict):
        return False
    return _same_scalar(cited, recorded)


def _same_scalar(cited: Any, recorded: Any) -> bool:
    left, right = number(cited), number(recorded)
    if left is None or right is None:
        shared = meaning(cited)
        return shared == meaning(recorded) and (isinstance(shared, str | Instant))
    if type(recorded) is str and fold(str(cited)) != fold(recorded):
        if "e" in recorded.lower() and "." not in recorded:  # "12e3" is likelier an id than a number
            return False
        if type(cited) is str and "." in cited and "." in recorded:  # version "1.10" is not "1.1"
            return left == right == left.to_integral_value()
    return left == right


def _is_quoted(text: str) -> bool:
    return len(text) > 2 and text[0] == text[-1] == '"' and text.count('"') == 2


def _unwrapped(value: Any) -> Any:
    """What a string holds as JSON, else the value itself."""
    if type(value) is not str:
        return value
    if (inner := embedded(value)) is not None:
        return inner
    return value[1:-1] if _is_quoted(value) else value


def _in_order(members: list[Any]) -> list[Any]:
    return sorted(members, key=lambda member: hash(meaning(member))) if len(members) > 1 else members
