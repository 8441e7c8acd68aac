"""Reads an event written as plain JSON, keeping the exact text of what is opaque."""

import json
import re
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.errors import UnreadableError

_OPAQUE: Final = frozenset({"payload", "response", "error"})
"""May be any JSON value. Parsing and writing it again would round numbers and hide a repeated key."""

_TEXT: Final = frozenset(
    {"run_id", "record_id", "procedure_id", "procedure_version", "version", "review_id", "rejudges", "site", "subject"}
)
"""May be a number, which is read as it was written: `1.10` is not `1.1`."""


class _Number(str):
    """A JSON number, as written."""


_DECODER: Final = json.JSONDecoder(parse_int=_Number, parse_float=_Number)
_SPACE: Final = re.compile(r"[ \t\r\n]*")


def fields_of(value: bytes) -> dict[str, object]:
    """The members of one JSON object, less the null ones. Raises UnreadableError."""
    fields: dict[str, object] = {}
    try:
        for key, member, written in _members(value.decode("utf-8-sig")):
            if member is None or (key == "error" and member is False):
                continue
            field = _field(key, member, written)
            if key in fields and fields[key] != field:
                raise UnreadableError("a key of the event is repeated with different values")
            fields[key] = field
    except UnicodeDecodeError as error:
        raise UnreadableError(f"not UTF-8 text (at byte {error.start})") from None
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not valid JSON ({error.msg} at character {error.pos})") from None
    except RecursionError:
        raise UnreadableError("the JSON is nested too deeply", "limit_exceeded") from None
    return fields


def _field(key: str, member: object, written: str) -> object:
    if isinstance(member, _Number):
        return written if key in _TEXT or key in _OPAQUE else float(written)
    if isinstance(member, str):
        return encodable(member)
    if key in _OPAQUE:
        return written
    if isinstance(member, list):
        return [encodable(str(each)) if isinstance(each, str) else each for each in member]
    return member


def encodable(text: str) -> str:
    """The text with each half of a surrogate pair, which UTF-8 cannot hold, written as its JSON escape."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _members(text: str) -> Iterator[tuple[str, object, str]]:
    """Each key of the top-level object, its value, and the value's text."""
    at = _after("{", text, 0)
    while not text.startswith("}", at):
        key, at = _DECODER.raw_decode(text, at)
        if type(key) is not str:
            raise json.JSONDecodeError("Expecting a key", text, at)
        start = _after(":", text, at)
        member, at = _DECODER.raw_decode(text, start)
        yield key, member, text[start:at]
        at = _skip(text, at)
        if not text.startswith("}", at):
            at = _after(",", text, at)
    if (end := _after("}", text, at)) != len(text):
        raise json.JSONDecodeError("Extra data", text, end)


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _after(mark: str, text: str, at: int) -> int:
    at = _skip(text, at)
    if not text.startswith(mark, at):
        raise json.JSONDecodeError(f"Expecting {mark!r}", text, at)
    return _skip(text, at + 1)
