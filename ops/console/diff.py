"""What changed between two texts, by line and, within a changed line, by word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Final, Literal

_CONTEXT: Final = 3
_LONGEST_COMPARED_BY_WORD: Final = 2000

Parts = list[tuple[str, bool]]
"""A line in pieces, each with whether it differs from the other side."""


@dataclass(frozen=True)
class Line:
    change: Literal["same", "removed", "added"]
    old_number: int | None
    new_number: int | None
    parts: Parts


def hunks(old: str, new: str) -> list[list[Line]]:
    """Each stretch of changes, with a few lines around it. Empty when no line differs."""
    before, after = old.splitlines(), new.splitlines()
    found = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT):
        lines: list[Line] = []
        for tag, i, i_end, j, j_end in group:
            if tag == "equal":
                lines += [Line("same", i + n, j + n, [(text, False)]) for n, text in enumerate(before[i:i_end], 1)]
            else:
                lines += _changed(before[i:i_end], after[j:j_end], i, j)
        found.append(lines)
    return found


def _changed(removed: list[str], added: list[str], old_start: int, new_start: int) -> Iterator[Line]:
    pairs = [_by_word(old, new) for old, new in zip_longest(removed, added, fillvalue="")]
    for number, (parts, _) in enumerate(pairs[: len(removed)], old_start + 1):
        yield Line("removed", number, None, parts)
    for number, (_, parts) in enumerate(pairs[: len(added)], new_start + 1):
        yield Line("added", None, number, parts)


def _by_word(old: str, new: str) -> tuple[Parts, Parts]:
    """Lines that have little in common are left whole: marking nearly every word would only be noise."""
    whole = [(old, False)], [(new, False)]
    if max(len(old), len(new)) > _LONGEST_COMPARED_BY_WORD:
        return whole
    before, after = re.findall(r"\w+|\W", old), re.findall(r"\w+|\W", new)
    matcher = SequenceMatcher(None, before, after)
    if matcher.ratio() < 0.5:
        return whole
    steps = matcher.get_opcodes()
    return (
        [("".join(before[i:i_end]), tag != "equal") for tag, i, i_end, _, _ in steps if i < i_end],
        [("".join(after[j:j_end]), tag != "equal") for tag, _, _, j, j_end in steps if j < j_end],
    )
