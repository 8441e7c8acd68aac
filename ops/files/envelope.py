"""The fields that stand beside a payload or a response, whether they come as JSON or as cells."""

import re

from claimledger.ops.files.row import Row, RowError
from claimledger.schemas.json_event import encodable
from claimledger.schemas.limits import MAX_ID_LENGTH

_WHOLE_NUMBER = re.compile(r"\s*([0-9]{1,12})(\.0*)?\s*")
_LONGEST_LABEL = 8 * MAX_ID_LENGTH


def label(row: Row, name: str) -> str | None:
    value = _value(row, name)
    if value is not None and not isinstance(value, str):
        raise RowError(f"{name} is not text")
    if value and len(value) > _LONGEST_LABEL:
        raise RowError(f"{name} is longer than the limit of {_LONGEST_LABEL:,} characters", "limit_exceeded")
    return encodable(str(value)) if value else None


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
