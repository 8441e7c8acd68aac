"""A file of tasks for `claimledger eval`."""

import json
from collections.abc import Iterator
from pathlib import Path

from claimledger.ops.files import envelope
from claimledger.ops.files.row import BadLine, Row, RowError, plain
from claimledger.ops.files.rows import read_rows
from claimledger.ops.files.text import name_of
from claimledger.ops.terminal import warn
from claimledger.validators.harness.task import Task

_KEYS = {"id", "record", "response", "expect", "verdict", "forbidden", "group", "note"}


def read_tasks(path: str | Path) -> Iterator[Task | BadLine]:
    """Stream a file's tasks. Keys that mean nothing here are named once, since one may be a misspelt label."""
    unknown: set[str] = set()
    for row in read_rows(path, "response"):
        if isinstance(row, BadLine):
            yield row
            continue
        unknown.update(key for key in row.fields if plain(key) not in _KEYS)
        try:
            yield _task(row)
        except RowError as error:
            yield BadLine(name_of(path), row.line, str(error), error.code)
    if unknown:
        warn(f"{name_of(path)}: these keys are ignored: {', '.join(sorted(unknown)[:10])}.")


def _task(row: Row) -> Task:
    record = row.member_text("record")
    if record is None or row.key("response") is None:
        raise RowError("a task needs a record and a response")
    name, expect = envelope.label(row, "id"), envelope.label(row, "expect")
    return Task(
        name=f"{name} (line {row.line})" if name else f"line {row.line}",
        record=record,
        response=row.member_text("response") or "",
        expect=expect and expect.strip().lower().replace(" ", "_").replace("-", "_"),
        verdict=envelope.label(row, "verdict"),
        forbidden=_forbidden(row),
        group=envelope.label(row, "group"),
    )


def _forbidden(row: Row) -> tuple[str, ...]:
    """A list of strings, or one string. In a table's cell, the list is JSON text."""
    text = row.member_text("forbidden")
    if not text:
        return ()
    try:
        strings = json.loads(text, parse_int=str, parse_float=str) if text.startswith(("[", "{")) else [text]
    except (ValueError, RecursionError):
        strings = [text]
    if not isinstance(strings, list) or not all(isinstance(each, str) and each.strip() for each in strings):
        raise RowError("forbidden is not a list of strings, or one of them is empty")
    return tuple(strings)
