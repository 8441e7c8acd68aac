"""The rows of a CSV or TSV file, as objects. A cell stays text, and an empty one is null."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from claimledger.ops.files.cursor import WINDOW, TooLongError
from claimledger.ops.files.row import BadLine, Row, RowError
from claimledger.ops.files.table_layout import Layout
from claimledger.ops.terminal import warn

_TOTALS = re.compile(r"(grand )?totals?:?( [-+]?[\d.,]+(e[-+]?\d+)?)*", re.IGNORECASE)


def table_rows(pieces: Iterator[str], layout: Layout, file: str) -> Iterator[Row | BadLine]:
    lines = _Lines(pieces, layout.header_end)
    if layout.header_start > 1:
        warn(f"{file}: the header is on line {layout.header_start}; what stands above it is not read.")
    totals: Row | None = None  # held back until it is known to be the last row
    for line, cells in _cells(lines, layout.separator):
        if isinstance(cells, RowError):
            yield BadLine(file, line, str(cells), cells.code)
            continue
        if not any(cells) or cells == ["```"] or [cells[0].lstrip("\ufeff"), *cells[1:]] == layout.names:
            continue
        if totals:
            yield totals
            totals = None
        row = _row(line, cells, layout, file)
        if isinstance(row, Row) and _TOTALS.fullmatch(" ".join(filter(None, cells))):
            totals = row
        else:
            yield row
    if totals:
        warn(f"{file}, line {totals.line}: a row of totals, which is not read.")


def _row(line: int, cells: list[str], layout: Layout, file: str) -> Row | BadLine:
    names = layout.names
    if any(cells[len(names) :]) or any(names[len(cells) :]):
        return BadLine(file, line, f"the header has {len(names)} columns and this row has {len(cells)}")
    fields = {
        name or f"column_{number}": cell or None
        for number, (name, cell) in enumerate(zip(names, cells, strict=False), start=1)
        if name or cell
    }
    return Row(line, json.dumps(fields, ensure_ascii=False), fields)


def _cells(lines: "_Lines", separator: str) -> Iterator[tuple[int, list[str] | RowError]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = lines.begin_row()
        try:
            yield line, [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error) and len(lines.row) == 1:
                yield line, TooLongError()
            else:
                yield line, RowError("a quotation mark is not closed, or is not doubled inside a cell")
            lines.read_again_after_first()


class _Lines:
    """Whole lines, which can be read again when an unclosed quote has swallowed the rows after it."""

    def __init__(self, pieces: Iterator[str], skip: int) -> None:
        self.row: list[str] = []
        self._pieces = islice(pieces, skip, None)
        self._again: deque[str] = deque()
        self._before = skip

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else self._whole_line()
        self.row.append(line)
        return line

    def begin_row(self) -> int:
        """Returns the number of the row's first line."""
        self._before += len(self.row)
        self.row = []
        return self._before + 1

    def read_again_after_first(self) -> None:
        self._again.extendleft(reversed(self.row[1:]))
        del self.row[1:]

    def _whole_line(self) -> str:
        line = piece = next(self._pieces)
        while not piece.endswith(("\r", "\n")) and (piece := next(self._pieces, "")):
            if len(line) < WINDOW:  # any more is far past the limit already
                line += piece
        return line
