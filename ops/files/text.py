"""Bytes to text: standard input, gzip, byte order marks, UTF-16 and Windows-1252."""

import codecs
import gzip
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Final

from claimledger.ops.terminal import progress, warn
from claimledger.schemas.errors import ClaimledgerError

PIECE: Final = 1 << 20
"""A line longer than this many characters comes in several pieces."""

UNDECODED: Final = re.compile("[\ud800-\udfff]")
"""What bytes that are no text turn into, so that only the row which holds them is refused."""

_BAR_FROM_BYTES = 5_000_000
_GZIP = b"\x1f\x8b"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Excel workbook. Unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save it as CSV",
    b"%PDF-": "a PDF. Export the alerts as JSON or CSV",
    b"PAR1\x15": "a Parquet file. Export the alerts as JSON or CSV",
    b"BZh9": "compressed with bzip2. Unpack it first",
    b"\xfd7zXZ": "compressed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it first",
}
# Western text never has four accented letters in a row. Cyrillic and East Asian code pages have little else.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f]{4}")
_UTF_8_BEYOND_ASCII = re.compile("[^\x00-\x7f\ud800-\udfff]")

codecs.register_error("claimledger.undecoded", lambda error: ("\udcff", error.end))


def name_of(path: str | Path) -> str:
    """What messages call the file."""
    return "standard input" if str(path) == "-" else str(path)


def read_pieces(path: str | Path) -> Iterator[str]:
    """The file's lines with their line ends. Raises `ClaimledgerError` if it cannot be opened, or is not text."""
    name = name_of(path)
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            size = 0 if str(path) == "-" else _size(path)
            show = stack.enter_context(progress(f"Reading {name}", size)) if size >= _BAR_FROM_BYTES else None
            source = _Peeked(file, show)
            if source.head.startswith(_GZIP):
                source = _Peeked(gzip.GzipFile(fileobj=io.BufferedReader(source)))
            yield from _decoded(source, name)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ClaimledgerError(f"{name} is a gzip file that is damaged or cut off ({error}).") from None
    except OSError as error:
        raise ClaimledgerError(f"Cannot read {name}: {error.strerror}.") from None


def _size(path: str | Path) -> int:
    status = os.stat(path)
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _decoded(source: "_Peeked", name: str) -> Iterator[str]:
    encoding = _encoding(source.head, name)
    errors = "surrogateescape" if encoding == "utf-8" else "claimledger.undecoded"
    text = io.TextIOWrapper(io.BufferedReader(source), encoding, errors, newline="")
    while piece := text.readline(PIECE):
        if encoding == "utf-8" and not piece.isascii():
            # The first line beyond ASCII decides, so that one damaged byte in a UTF-8 file is not read as a letter.
            if _UTF_8_BEYOND_ASCII.search(piece):
                encoding = "utf-8, for certain"
            elif _as_windows_1252(piece) != piece:
                encoding = "windows-1252"
                warn(f"{name} is not UTF-8, so it is read as Windows-1252.")
        is_western = encoding == "windows-1252" and UNDECODED.search(piece)
        yield _as_windows_1252(piece) if is_western else piece


def _encoding(head: bytes, name: str) -> str:
    for start, advice in _OTHER_FORMATS.items():
        if head.startswith(start):
            raise ClaimledgerError(f"{name} is {advice}.")
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if odd > len(head) / 4 > even * 4:
        return "utf-16-le"
    if even > len(head) / 4 > odd * 4:
        return "utf-16-be"
    return "utf-8"


def _as_windows_1252(piece: str) -> str:
    """The piece read again as Windows-1252, or unchanged if it cannot be that."""
    text = piece.encode("utf-8", "surrogateescape").decode("windows-1252", "surrogateescape")
    return piece if _NOT_WESTERN.search(text) else text


class _Peeked(io.RawIOBase):
    """A stream whose first bytes can be looked at, though it may be a pipe."""

    def __init__(self, file: Any, show: Callable[[int], None] | None = None) -> None:
        self.head: bytes = file.read(512)
        self._unread = io.BytesIO(self.head)
        self._file = file
        self._show = show

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._unread.readinto(buffer) or self._file.readinto(buffer)
        if self._show:
            self._show(self._file.tell())
        return int(count)
