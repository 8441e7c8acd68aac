"""Paths as people write them (steps), and as they run through a record (trails)."""

import json
import re
from typing import Any, Final

from claimledger.validators.json_text import dump

Steps = tuple[str, ...]
"""A written path, divided: keys, indexes as digits, and `*`."""

Trail = tuple[str | int, ...]
"""The keys and indexes that lead to one place in a record."""

_STEP: Final = re.compile(
    r"""
      \[\s*+"(?P<double>(?:[^"\\]|\\.)*+)"\s*+\]
    | \[\s*+'(?P<single>[^']*+)'\s*+\]
    | \[(?:\?\(?@\.)?(?i:name|key)\s*+==?\s*+["']?(?P<entry>[^\[\]"')]++)["']?\)?\]
    | (?P<every>\[\])
    | (?P<plain>[^.\[\]]++)
    """,
    re.VERBOSE | re.DOTALL,
)
_PLAIN_KEY: Final = re.compile(r"(?![$/]|\*\Z)[^\s.\[\]](?:[^.\[\]]|\.(?=[^\s.\[\]]))*+(?<!\s)\Z")


def parse(path: str) -> Steps:
    """Divide `a.b[0].c`, `a["b"][0].c`, `a.b.0.c`, `a.b[*].c`, `$.a.b` or `/a/b/0/c`. Never raises."""
    path = path.strip()
    if path.startswith(("/", "#/")):
        return tuple(step.replace("~1", "/").replace("~0", "~") for step in path.split("/")[1:])
    return divide(path[1:] if path.startswith(("$.", "$[")) else path)


def divide(text: str) -> Steps:
    """The steps of a dotted path, or of a key that holds dots or brackets itself."""
    steps = []
    for match in _STEP.finditer(text):
        kind = match.lastgroup or "plain"
        step = match[kind]
        if kind == "double" and "\\" in step:
            step = unescape(step)
        steps.append("*" if kind == "every" else step)
    return tuple(steps)


def unescape(step: str) -> str:
    """The inside of a JSON string, decoded if it can be."""
    try:
        return str(json.loads(f'"{step}"', strict=False))
    except ValueError:
        return step


def extend(path: str, key: str, parent: dict[str, Any]) -> str:
    """The path of `parent[key]`. The key is quoted when, written plainly, it could be read as another place."""
    if key.isidentifier() or (_PLAIN_KEY.match(key) and key.isprintable() and not _shadowed(key, parent)):
        return f"{path}.{key}" if path else key
    return f"{path}[{dump(key)}]"


def _shadowed(key: str, parent: dict[str, Any]) -> bool:
    """Whether `a.b` has a sibling `a`."""
    if key.count(".") > 20:
        return True
    while "." in key:
        key = key.rpartition(".")[0]
        if key in parent:
            return True
    return False


def is_within(trail: Trail, outer: Trail) -> bool:
    return trail[: len(outer)] == outer
