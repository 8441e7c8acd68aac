"""The one definition of what the model is shown."""

from collections.abc import Sequence
from typing import Any

from claimledger.schemas.errors import UnreadableError
from claimledger.validators.json_text import LENIENT, as_text, embedded, is_too_deep, too_deep
from claimledger.validators.record.hidden import Hidden, Hiding
from claimledger.validators.record.lookup import covered
from claimledger.validators.record.paths import Trail, extend
from claimledger.validators.record.places import name_key, root

_Branches = dict[str | int, "_Branches | None"]
"""Trails merged into a tree. None marks where one ends."""


class View:
    """A record in which each part that the model is not shown is wrapped in `Hidden`.

    Raises UnreadableError when the record is no JSON object or is past a limit.
    """

    __slots__ = ("hides", "root", "text", "whole")

    def __init__(
        self, record: object, fields: Sequence[str] | None, withheld: Sequence[str], max_items: int | None
    ) -> None:
        self.text = as_text(record, "record")
        self.whole = tree = _parse(self.text)
        """The record as it came, withheld values included."""
        if withheld:
            trails = [place.trail for path in withheld for place in covered(root(tree), path)]
            tree = _withhold(tree, _merge(trails))
        if fields is not None:
            tree = _select(tree, _merge(_listed(tree, fields)))
        if max_items is not None and self.text.count(",") >= max_items:
            tree = _cut(tree, max_items)
        self.hides = tree is not self.whole
        self.root = root(tree)

    def flat(self) -> tuple[dict[str, Any], dict[str, tuple[int, int]]]:
        """Each shown leaf by its path, and for each cut list how many items are shown of how many."""
        leaves: dict[str, Any] = {}
        cuts: dict[str, tuple[int, int]] = {}
        _flatten(self.root.value, "", leaves, cuts)
        return leaves, cuts


def _parse(text: str) -> dict[str, Any]:
    try:
        record = LENIENT.decode(text.removeprefix("\ufeff"))
    except RecursionError:
        raise too_deep("record") from None
    except ValueError as error:
        where = f" (at character {error.pos})" if hasattr(error, "pos") else ""
        raise UnreadableError(f"The record is not valid JSON{where}.") from None
    if not isinstance(record, dict):
        raise UnreadableError("The record is not a JSON object.")
    if is_too_deep(record, text):
        raise too_deep("record")
    return record


def _merge(trails: list[Trail]) -> _Branches:
    merged: _Branches = {}
    for trail in filter(None, trails):
        branch: _Branches | None = merged
        for key in trail[:-1]:
            branch = None if branch is None else branch.setdefault(key, {})
        if branch is not None:
            branch[trail[-1]] = None
    return merged


def _listed(tree: Any, fields: Sequence[str]) -> list[Trail]:
    """The trails that `fields` names. An entry that is listed by its name is shown with that name."""
    trails = []
    for path in fields:
        for place in covered(root(tree), path):
            trails.append(place.trail)
            entry = place.parent
            if entry and (key := name_key(entry.value)) is not None:
                name = entry.value[key]
                if isinstance(name, str) and name and name.lower() in path.lower():
                    trails.append((*entry.trail, key))
    return trails


def _withhold(node: Any, branches: _Branches) -> Any:
    if not branches:
        return node
    copy: Any = embedded(node) if type(node) is str else node.copy()
    for key, branch in branches.items():
        copy[key] = Hidden(copy[key], Hiding.WITHHELD) if branch is None else _withhold(copy[key], branch)
    return copy


def _select(node: Any, branches: _Branches | None) -> Any:
    if branches is None or type(node) is Hidden:
        return node
    copy: Any = embedded(node) if type(node) is str else node.copy()
    for key in copy if type(copy) is dict else range(len(copy)):
        copy[key] = _select(copy[key], branches[key]) if key in branches else Hidden(copy[key], Hiding.UNLISTED)
    return copy


def _cut(node: Any, limit: int) -> Any:
    """The same object when nothing beneath it is cut."""
    copy = node
    for key, child in node.items() if type(node) is dict else enumerate(node):
        if type(key) is int and key >= limit:
            changed = Hidden(child, Hiding.CUT)
        elif (type(child) is not dict and type(child) is not list) or (changed := _cut(child, limit)) is child:
            continue
        if copy is node:
            copy = node.copy()
        copy[key] = changed
    return copy


def _flatten(node: Any, path: str, leaves: dict[str, Any], cuts: dict[str, tuple[int, int]]) -> None:
    if type(node) is dict:
        prefix = f"{path}." if path else ""
        children = [(prefix + k if k.isidentifier() else extend(path, k, node), v) for k, v in node.items()]
    else:
        children = [(f"{path}[{index}]", child) for index, child in enumerate(node)]
    before = len(leaves)
    for inner, child in children:
        kind = type(child)
        if (kind is dict or kind is list) and child:
            _flatten(child, inner, leaves, cuts)
        elif kind is not Hidden:
            leaves[inner] = child
    if type(node) is list and type(node[-1]) is Hidden and len(leaves) > before:
        cut = sum(type(child) is Hidden and child.why is Hiding.CUT for child in node)
        if cut:
            cuts[path] = (len(node) - cut, len(node))
