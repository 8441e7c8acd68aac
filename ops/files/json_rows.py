"""The objects in JSON text: one a line, in an array, pretty-printed, or in an API page."""

import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import chain

from claimledger.ops.files import pages
from claimledger.ops.files.cursor import Cursor, TooLongError, line_ends
from claimledger.ops.files.row import BadLine, Row, RowError, member_spans
from claimledger.ops.terminal import warn

_ARRAY_OF_OBJECTS = re.compile(r"\[\s*[{\]]")
_ANY_ARRAY = re.compile(r"\[")
_CLEAN_END = re.compile(r"[ \t]*,?[ \t]*(?:[\r\n{\[\ufeff]|\Z)")
_NOTHING_MORE = re.compile(r"\s*(?:```\s*)?\Z")
_NEXT_DOCUMENT = re.compile(r"[\r\n](?=[{\[])")
_KEY = re.compile(r'"[^"\\]{0,200}"\s*:\s*')


@dataclass(frozen=True)
class JsonRows:
    file: str
    id_field: str | None = None

    def in_lines(self, pieces: Iterator[str]) -> Iterator[Row | BadLine]:
        """Read each line by itself, so that a broken one cannot swallow the next."""
        for number, first in enumerate(pieces, start=1):
            line = _rest_of_line(first, pieces)
            yield from self._values(Cursor(line, number), _ARRAY_OF_OBJECTS, may_be_alone=False)
            for _ in line:
                pass

    def in_documents(self, pieces: Iterator[str]) -> Iterator[Row | BadLine]:
        """Read values that may span lines."""
        return self._values(Cursor(pieces), _ANY_ARRAY, may_be_alone=True)

    def _values(self, cursor: Cursor, array: re.Pattern[str], may_be_alone: bool) -> Iterator[Row | BadLine]:
        while cursor.peek():
            if cursor.match(array):
                yield from self._elements(cursor)
            else:
                yield from self._object_or_page(cursor, may_be_alone)
            may_be_alone = False

    def _object_or_page(self, cursor: Cursor, may_be_alone: bool) -> Iterator[Row | BadLine]:
        line = cursor.line
        try:
            row = _row(cursor)
            if cursor.match(_CLEAN_END, len(row.text)) is None:
                raise RowError("not valid JSON (text follows the object)")
        except RowError as error:
            if not (cursor.peek() == "{" and (yield from self._page_in_parts(cursor, error))):
                yield BadLine(self.file, line, str(error), error.code)
            cursor.skip_to(_NEXT_DOCUMENT)
            return
        alone = may_be_alone and cursor.match(_NOTHING_MORE, len(row.text)) is not None
        key = pages.wrapped_list(row.fields, self.id_field, alone, self.file)
        cursor.advance(len(row.text))
        if key is None:
            yield row
            return
        if alone and pages.has_more(row.fields):
            warn(f"{self.file} is one page of a longer result: it points at a next page.")
        for each, start, end in member_spans(row.text):
            if each == key and row.text[start] == "[":
                yield from self._elements(Cursor(iter([row.text[start:end]]), line + line_ends(row.text[:start])))

    def _page_in_parts(self, cursor: Cursor, error: RowError) -> Generator[Row | BadLine, None, bool]:
        """Read a page that is too long or too broken to parse whole. Returns False if the object is no page."""
        cursor.advance(1)
        while cursor.peek() and (member := cursor.match(_KEY)):
            key = member.split('"')[1]
            cursor.advance(len(member))
            if pages.is_list_name(key) and cursor.match(_ARRAY_OF_OBJECTS):
                line, sound = cursor.line, True
                for each in self._elements(cursor):
                    sound = sound and isinstance(each, Row)
                    yield each
                if sound and not isinstance(error, TooLongError):
                    yield BadLine(self.file, line, f"after this list, {error}")
                return True
            if not pages.is_paging(key):
                break
            cursor.skip_brackets()
        return False

    def _elements(self, cursor: Cursor) -> Iterator[Row | BadLine]:
        cursor.advance(1)
        while (first := cursor.peek()) not in ("]", ""):
            line = cursor.line
            try:
                row = _row(cursor)
            except RowError as error:
                if first == "{":
                    cursor.skip_value()
                else:
                    cursor.skip_brackets()
                lost = "" if cursor.peek() else "; nothing after it could be read"
                yield BadLine(self.file, line, f"{error}{lost}", error.code)
                if lost:
                    return
            else:
                cursor.advance(len(row.text))
                yield row
        if first:
            cursor.advance(1)
        else:
            yield BadLine(self.file, cursor.line, "the list is never closed, so the file may be cut off")


def _row(cursor: Cursor) -> Row:
    value, text = cursor.value()
    if not isinstance(value, dict):
        raise RowError("not a JSON object")
    return Row(cursor.line, text, value)


def _rest_of_line(first: str, pieces: Iterator[str]) -> Iterator[str]:
    for piece in chain([first], pieces):
        yield piece.rstrip("\r\n")
        if piece.endswith(("\r", "\n")):
            return
