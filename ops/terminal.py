"""Printing for people and for programs. Users' text stays text: it cannot move the cursor, or pass for markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

import click
from rich.console import Console
from rich.file_proxy import FileProxy
from rich.table import Column, Table
from rich.text import Text

_WIDTH_IN_A_PIPE = 200


def safe(value: object, limit: int | None = None) -> str:
    """`value` as one line with every control and invisible character spelled out, cut to `limit` characters."""
    text = str(value)
    if limit is not None and len(text) > limit:
        text = text[: limit - 1] + "…"
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 record`, `1,200 records`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def say(line: object = "", colour: str | None = None, bold: bool = False) -> None:
    """Print one line on standard output. Colour is dropped in a pipe."""
    styled = click.style(safe(line), fg=colour, bold=bold or None) if colour or bold else safe(line)
    click.echo(styled, file=_above_the_bar(sys.stdout))


def warn(line: object) -> None:
    """Print one line on standard error."""
    click.echo(f"claimledger: {safe(line)}", file=_above_the_bar(sys.stderr), err=True)


def _above_the_bar(stream: TextIO) -> TextIO | None:
    """While a bar shows, rich stands in for the stream. Left to itself, click would write past it, onto the bar."""
    return stream if isinstance(stream, FileProxy) else None


def print_json(value: object) -> None:
    """Print one line of JSON. It is ASCII, so it is safe in any terminal and under any locale."""
    sys.stdout.write(json.dumps(value) + "\n")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], right: Iterable[str] = ()) -> None:
    """Print aligned columns; those named in `right` align right. A cell that is a rich `Text` keeps its style."""
    numeric = set(right)
    columns = [
        Column(Text(safe(heading)), justify="right" if heading in numeric else "left", overflow="fold")
        for heading in headings
    ]
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(safe(cell), cell.style if isinstance(cell, Text) else "") for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE)
    with console.capture() as captured:
        console.print(table)
    for line in captured.get().splitlines():
        click.echo(line.rstrip())


@contextmanager
def progress(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call what this yields with the amount done so far."""
    if not sys.stderr.isatty():
        yield lambda _done: None
        return
    from rich import progress as bars  # slow to import, and a pipe never needs it

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(safe(description), total=total)
        yield lambda done: bar.update(task, completed=done)
