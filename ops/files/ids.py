"""A record's id, which is always text, and the same whichever command reads the file."""

import hashlib
import json
import re
from typing import Any

from claimledger.ops.files.row import Row, RowError
from claimledger.schemas.limits import MAX_ID_LENGTH

_MISSING = object()
_BRACKETS = re.compile(r"""\[["']?(.*?)["']?\]""")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


class MissingIdError(RowError):
    """The row lacks the field that `--id-field` names."""


def alert_id(row: Row, id_field: str | None) -> str:
    """The value of `id_field` if one is named; else the alert's `record_id` or `id`; else a digest of its content.

    A line number would be easier to type, but would pair answers with other alerts once the file is sorted.
    """
    if id_field is not None:
        if not has_field(row.fields, id_field):
            raise MissingIdError(f"no field {id_field} to take the id from")
        return _as_id(_find(row.fields, id_field), id_field)
    for name in ("record_id", "id"):
        key = row.key(name)
        if key is not None and isinstance(row.fields[key], str) and row.fields[key].strip():
            return _as_id(row.fields[key], name)
    return "sha256:" + hashlib.sha256(json.dumps(row.fields, sort_keys=True).encode()).hexdigest()[:16]


def envelope_id(row: Row, name: str = "record_id") -> str:
    row.member_text(name)  # refuses an id that is given twice
    return _as_id(row.fields[row.key(name) or name], name)


def _as_id(value: object, name: str) -> str:
    """Text, or a number as it was spelled, without outer space."""
    if value is not None and not isinstance(value, str):
        raise RowError(f"{name} is neither text nor a number, so it cannot be an id")
    if value is None or not value.strip():
        raise RowError(f"{name} is empty, so there is no id")
    if len(value) > MAX_ID_LENGTH:
        raise RowError(f"{name} is longer than the limit of {MAX_ID_LENGTH} characters", "limit_exceeded")
    if _HALF_A_PAIR.search(value):
        raise RowError(f"{name} is not valid Unicode")
    return str(value.strip())


def has_field(value: object, path: str) -> bool:
    return _find(value, path) is not _MISSING


def _find(value: Any, path: str) -> Any:
    """Follow `a.b[0].c`, `$.a.b` or `/a/b`. Keys may hold dots, and match ignoring case when none is exact."""
    found = _follow(value, path)
    if found is _MISSING:
        dotted = path[1:].replace("/", ".") if path.startswith("/") else _BRACKETS.sub(r".\1", path)
        found = _follow(value, dotted.removeprefix("$.").removeprefix("."))
    return found


def _follow(value: Any, path: str) -> Any:
    if isinstance(value, list):
        value = {str(index): each for index, each in enumerate(value)}
    if not isinstance(value, dict):
        return _MISSING
    if path in value:
        return value[path]
    for key, inner in value.items():
        if key.lower() == path.lower():
            return inner
        if path.lower().startswith(key.lower() + "."):
            found = _follow(inner, path[len(key) + 1 :])
            if found is not _MISSING:
                return found
    return _MISSING
