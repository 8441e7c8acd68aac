"""A place in JSON text of any length, of which only a window is held in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any, Final

from claimledger.ops.files.row import DECODER, RowError
from claimledger.schemas.limits import MAX_DEPTH, MAX_TEXT_BYTES

WINDOW: Final = 3 * MAX_TEXT_BYTES
"""The longest value that is parsed whole, in characters. It leaves room for an envelope and its escapes."""

# Between values: space, commas, a byte order mark left by joining files, a code fence, a comment.
_FILLER = re.compile(r"(?:[\s,\ufeff]+|(?:```|//)[^\r\n]*)*")
_STRUCTURE = re.compile(r'\\.?|["{}\[\],]', re.DOTALL)


class TooLongError(RowError):
    def __init__(self) -> None:
        super().__init__(f"longer than the limit of {MAX_TEXT_BYTES:,} bytes", "limit_exceeded")


class Cursor:
    def __init__(self, pieces: Iterator[str], line: int = 1) -> None:
        self.line = line
        self._pieces = pieces
        self._text = ""
        self._at = 0
        self._ended = False

    def peek(self) -> str:
        """Move to the next thing that matters and return its first character, which is empty at the end."""
        self._fill()
        while filler := self.match(_FILLER):
            self.advance(len(filler))
        return self._text[self._at : self._at + 1]

    def match(self, pattern: re.Pattern[str], offset: int = 0) -> str | None:
        found = pattern.match(self._text, self._at + offset)
        return found.group() if found else None

    def advance(self, count: int) -> None:
        self.line += line_ends(self._text[self._at : self._at + count])
        self._at += count
        self._fill()

    def value(self) -> tuple[Any, str]:
        """The value that starts here and its text, without moving. Raises `RowError` if there is none."""
        try:
            value, end = DECODER.raw_decode(self._text, self._at)
        except RecursionError:
            raise RowError(f"nested deeper than the limit of {MAX_DEPTH} levels", "limit_exceeded") from None
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 8
            if ran_out and not self._ended:
                raise TooLongError from None
            raise RowError(self._explain(error)) from None
        if end - self._at > WINDOW:
            raise TooLongError
        return value, self._text[self._at : end]

    def skip_value(self) -> None:
        """Move past a value that is broken or too long: by its indentation if it starts a line, else by brackets."""
        before = self._text[max(0, self._at - 80) : self._at]
        indent = re.search(r"[\r\n]([ \t]*)\Z", before)
        if indent:
            self.skip_to(re.compile(rf"[\r\n](?={indent.group(1)}\{{|[ \t]{{0,{len(indent.group(1))}}}\](?!,))"))
        else:
            self.skip_brackets()

    def skip_to(self, pattern: re.Pattern[str]) -> None:
        """Move to where `pattern` next matches, or to the end."""
        while not (found := pattern.search(self._text, self._at)) and not self._ended:
            self.advance(WINDOW // 2)
        self.advance((found.start() if found else len(self._text)) - self._at)

    def skip_brackets(self) -> None:
        """Move to the comma or bracket that follows this value, or to the end."""
        depth, quoted, first = 0, False, True
        while self._at < len(self._text):
            for token in _STRUCTURE.finditer(self._text, self._at):
                mark = token.group()
                if mark == '"':
                    quoted = not quoted
                elif not quoted and mark in "{[":
                    depth += 1
                elif not quoted and mark in "}],":
                    if depth == 0 and not (first and token.start() == self._at):
                        return self.advance(token.start() - self._at)
                    depth = max(0, depth - (mark != ","))
            first = False
            self.advance(len(self._text) - self._at)
        return None

    def _explain(self, error: json.JSONDecodeError) -> str:
        read = self._text[self._at : error.pos]
        if not read:
            return "not JSON"
        if error.msg.startswith("Unterminated") or not self._text[error.pos : error.pos + 80].strip():
            return "the JSON is cut off"
        reason = error.msg.removesuffix(" at").lower()
        if read.rstrip().endswith(",") and self._text[error.pos] in "}]":
            reason = "a comma before a closing bracket"
        lines = line_ends(read)
        place = f"on line {self.line + lines}" if lines else f"at character {len(read) + 1}"
        return f"not valid JSON ({reason} {place})"

    def _fill(self) -> None:
        if self._ended or len(self._text) - self._at > WINDOW:
            return
        kept = min(self._at, 80)  # enough to see a value's indentation
        parts = [self._text[self._at - kept :]]
        length = len(parts[0])
        while length < 2 * WINDOW and not self._ended:
            parts.append(next(self._pieces, ""))
            length += len(parts[-1])
            self._ended = not parts[-1]
        self._text, self._at = "".join(parts), kept


def line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
