"""The objects in any file. Its content decides how it is read."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from claimledger.ops.files.cursor import WINDOW
from claimledger.ops.files.json_rows import JsonRows
from claimledger.ops.files.row import DECODER, BadLine, Row
from claimledger.ops.files.table_layout import find_layout
from claimledger.ops.files.table_rows import table_rows
from claimledger.ops.files.text import UNDECODED, name_of, read_pieces
from claimledger.schemas.errors import ClaimledgerError

_LINES_TO_JUDGE_BY = 50
_NAMED_JSON = re.compile(r"\.(nd)?jsonl?(\.gz)?$", re.IGNORECASE)
_FILLER = ("```", "//")
_OPENS_JSON = re.compile(r'\{|\[\s*(?:[{\]"\d\[]|\Z)')
_OPENS_LIST = re.compile(r"\[\s*(?:\{|\Z)|\{\s*\Z|\{.*:\s*\[\Z")
_JSON_AFTER_TEXT = re.compile(r'\{"[^"]+":')
_MARKUP = re.compile(r"<[?!a-zA-Z]")


def read_rows(path: str | Path, id_field: str | None = None) -> Iterator[Row | BadLine]:
    """Stream the objects of a file, or of standard input for `-`. `id_field` helps to find a header or a list.

    Raises `ClaimledgerError` when the file as a whole cannot be read, or could be read in two ways.
    """
    file = name_of(path)
    for row in _rows(read_pieces(path), file, id_field):
        if isinstance(row, Row) and not row.text.isascii() and UNDECODED.search(row.text):
            yield BadLine(file, row.line, "bytes that are not text in the file's encoding; save it as UTF-8")
        else:
            yield row


def _rows(pieces: Iterator[str], file: str, id_field: str | None) -> Iterator[Row | BadLine]:
    head = _head(pieces)
    pieces = chain(head, pieces)
    lines = [line for line in map(str.strip, head) if line and not line.startswith(_FILLER)]
    if not lines or _is_json_lines(lines, head):
        return JsonRows(file, id_field).in_lines(pieces)
    if _OPENS_JSON.match(lines[0]) or _JSON_AFTER_TEXT.search(lines[0]) or {"[", "{"} & set(lines[:3]):
        return JsonRows(file, id_field).in_documents(pieces)
    if _MARKUP.match(lines[0]):
        raise ClaimledgerError(f"{file} is HTML or XML, perhaps a sign-in or error page. Export as JSON or CSV.")
    if _NAMED_JSON.search(file):
        return JsonRows(file, id_field).in_lines(pieces)
    return table_rows(pieces, find_layout(head, file, id_field), file)


def _head(pieces: Iterator[str]) -> list[str]:
    head, length = [], 0
    while length < WINDOW and (piece := next(pieces, "")):
        head.append(piece)
        length += len(piece)
    return head


def _is_json_lines(lines: list[str], head: list[str]) -> bool:
    """There are several lines, and objects stand alone on them rather than inside something larger."""
    if len(lines) == 1:
        return False
    if _is_object(lines[0]):
        return True
    unindented = [line.strip() for line in head[:_LINES_TO_JUDGE_BY] if line.startswith('{"')]
    if _OPENS_LIST.match(lines[0]) and not lines[0].endswith("]"):
        # Either a list with an element a line, or a first line that was cut off. Only a list has commas.
        return sum(map(_is_object, unindented)) > 1
    if lines[0].startswith("{") and _spans_lines("\n".join(lines)):
        return False
    return any(map(_is_object, unindented)) or (len(unindented) > 1 and lines[0].startswith("{"))


def _is_object(line: str) -> bool:
    try:
        return line.startswith("{") and DECODER.raw_decode(line)[1] == len(line)
    except (json.JSONDecodeError, RecursionError):
        return False


def _spans_lines(text: str) -> bool:
    try:
        return "\n" in text[: DECODER.raw_decode(text)[1]]
    except (json.JSONDecodeError, RecursionError):
        return False
