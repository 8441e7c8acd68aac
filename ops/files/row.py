"""What a file is made of: objects that keep their text, and lines that could not be read."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Final

from claimledger.schemas.verdict import Finding


class Number(str):
    """A JSON number as it was spelled, since no Python type holds every one exactly."""


DECODER: Final = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number)

_BETWEEN_MEMBERS = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class BadLine:
    """Something in a file that could not be read. `cause` never quotes it, since it may hold withheld values."""

    file: str
    line: int
    cause: str
    code: str = "unreadable_event"
    record_id: str | None = None

    @property
    def message(self) -> str:
        return f"{self.file}, line {self.line}: {self.cause}."

    @property
    def finding(self) -> Finding:
        return Finding(code=self.code, message=self.message)


class RowError(Exception):
    """Why one row cannot be used. It becomes a `BadLine`, and the rest of the file goes on."""

    def __init__(self, cause: str, code: str = "unreadable_event") -> None:
        super().__init__(cause)
        self.code = code


@dataclass(frozen=True)
class Row:
    """One JSON object, or one row of a table as an object."""

    line: int
    text: str
    """The JSON text, as written."""
    fields: dict[str, Any]
    """The same, parsed, with each number as a `Number`."""

    def key(self, name: str) -> str | None:
        """The row's own spelling of a name of ours: `Record ID` and `recordId` both stand for `record_id`."""
        if name in self.fields:
            return name
        wanted = plain(name)
        return next((key for key in self.fields if plain(key) == wanted), None)

    def member_text(self, name: str) -> str | None:
        """A member as opaque text: a string's content, or any other value's JSON as written. Null is None."""
        key = self.key(name)
        if key is None:
            return None
        spans = [self.text[start:end] for each, start, end in member_spans(self.text) if each == key]
        if len(set(spans)) > 1:
            raise RowError(f"{name} is given twice, with different values")
        value = self.fields[key]
        return value if value is None or type(value) is str else spans[0]


def plain(name: str) -> str:
    """A name without its case, spaces and underscores."""
    return name.lower().replace("_", "").replace(" ", "").replace("-", "")


def member_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each key of a sound JSON object, repeats too, with where its value starts and ends."""
    position = _after_separators(text, 1)
    while text[position] != "}":
        key, position = DECODER.raw_decode(text, position)
        start = _after_separators(text, position)
        _, end = DECODER.raw_decode(text, start)
        yield key, start, end
        position = _after_separators(text, end)


def _after_separators(text: str, position: int) -> int:
    separators = _BETWEEN_MEMBERS.match(text, position)
    return separators.end() if separators else position
