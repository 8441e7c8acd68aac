"""The fields that stand beside a payload or a response, whether they come as JSON or as cells."""

import re

from claimledger.ops.files.cursor import TooLongError
from claimledger.ops.files.row import Row, RowError
from claimledger.schemas.limits import MAX_ID_LENGTH, MAX_TEXT_BYTES

_WHOLE_NUMBER = re.compile(r"\s*([0-9]{1,15})(\.0*)?\s*")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_LONGEST_LABEL = 8 * MAX_ID_LENGTH


def content(text: str) -> str:
    """A payload or a response that an event can carry. Half a surrogate pair, which UTF-8 lacks, stays an escape."""
    if not text.isascii():
        text = _HALF_A_PAIR.sub(lambda half: f"\\u{ord(half.group()):04x}", text)
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise TooLongError
    return text


def label(row: Row, name: str) -> str | None:
    value = _value(row, name)
    if value is not None and not isinstance(value, str):
        raise RowError(f"{name} is not text")
    if value and len(value) > _LONGEST_LABEL:
        raise RowError(f"{name} is longer than the limit of {_LONGEST_LABEL:,} characters", "limit_exceeded")
    return content(str(value)) if value else None


def whole_number(row: Row, name: str) -> int | None:
    value = _value(row, name)
    if value is None:
        return None
    number = _WHOLE_NUMBER.fullmatch(str(value))
    if not number:
        raise RowError(f"{name} is not a whole number")
    return int(number.group(1))


def flag(row: Row, name: str) -> bool | None:
    value = _value(row, name)
    if value is None:
        return None
    if str(value).lower() not in ("true", "false"):
        raise RowError(f"{name} is neither true nor false")
    return str(value).lower() == "true"


def _value(row: Row, name: str) -> object:
    key = row.key(name)
    return None if key is None else row.fields[key]
