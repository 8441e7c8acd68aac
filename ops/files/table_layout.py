"""Finds a table's separator and header from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from claimledger.ops.files.row import plain
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.limits import MAX_TEXT_BYTES

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_A_VALUE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*|\S+@\S+\.\w+|\w+://\S+")
_SAMPLE_ROWS = 200

csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    """One for each column, and empty where the header gives none."""
    header_start: int
    header_end: int
    """The header's first and last line."""


@dataclass(frozen=True)
class _Sampled:
    start: int
    end: int
    cells: list[str]


def find_layout(lines: list[str], file: str, id_field: str | None) -> Layout:
    """Raises `ClaimledgerError` when the lines are no table, or could be read in two ways."""
    hint = _EXCEL_HINT.fullmatch(lines[0])
    separator = hint.group(1) if hint else _separator(lines, file)
    rows = [row for row in _sample(lines, separator) if not (hint and row.start == 1)]
    if not rows:
        raise ClaimledgerError(f"{file} has no header.")
    header = _named_header(rows, id_field) or _likely_header(rows, file)
    repeated = [name for name, count in Counter(filter(None, header.cells)).items() if count > 1]
    if repeated:
        raise ClaimledgerError(f"{file}, line {header.start}: two columns are named {repeated[0]!r}. Rename one.")
    return Layout(separator, header.cells, header.start, header.end)


def _sample(lines: list[str], separator: str) -> list[_Sampled]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = [], 1
    try:
        for cells in islice(reader, _SAMPLE_ROWS):
            if any(stripped := [cell.strip() for cell in cells]):
                rows.append(_Sampled(start, reader.line_num, stripped))
            start = reader.line_num + 1
    except csv.Error:
        pass  # The rows so far are sample enough. The one that failed is reported when it is read.
    return rows


def _usual_width(rows: list[_Sampled]) -> int:
    """The width that accounts for most cells, so that a few narrow rows of title do not outvote a short table."""
    counts = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(counts, key=lambda width: (counts[width] > 1, counts[width] * width), default=1)


def _separator(lines: list[str], file: str) -> str:
    """The one that cuts most rows to the same width, and then into most columns."""
    fits = {}
    for separator in _SEPARATORS:
        rows = _sample(lines, separator)
        if (width := _usual_width(rows)) > 1:
            regular = [row for row in rows if len(row.cells) == width]
            stray_quotes = any('"' in cell for cell in regular[0].cells)
            fits[separator] = (not stray_quotes, len(regular) / len(rows), width)
    if not fits:
        if re.search(r"\.[ct]sv(\.gz)?$", file.lower()):
            return ","
        raise ClaimledgerError(f"{file} is neither JSON nor a table with commas, semicolons or tabs between columns.")
    best = [separator for separator, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        raise ClaimledgerError(
            f"{file} could be separated by {' or '.join(_SEPARATORS[each] for each in best)}."
            f" Say which in a first line, such as sep={best[0]}"
        )
    return best[0]


def _named_header(rows: list[_Sampled], id_field: str | None) -> _Sampled | None:
    names = {"recordid", plain(id_field or "record_id")}
    return next((row for row in rows if names & {plain(cell) for cell in row.cells}), None)


def _likely_header(rows: list[_Sampled], file: str) -> _Sampled:
    """The first row that fills most columns, unless it only groups the names in the next."""
    width = _usual_width(rows)
    used = {column for row in rows if len(row.cells) == width for column, cell in enumerate(row.cells) if cell}
    full = [row for row in rows if len(row.cells) >= width - 1 and 2 * sum(map(bool, row.cells)) > len(used)]
    first, *rest = full or rows

    def names_all(row: _Sampled) -> bool:  # the first column may be a saved index, which has no name
        return all(column < len(row.cells) and row.cells[column] for column in used - {0})

    if rest and not names_all(first) and names_all(rest[0]) and not _values_in(rest[0]):
        return rest[0]
    if 3 * _values_in(first) >= len(used):
        raise ClaimledgerError(f"{file} has no header: line {first.start} holds values where column names should be.")
    return first


def _values_in(row: _Sampled) -> int:
    return sum(bool(_A_VALUE.fullmatch(cell)) for cell in row.cells)
