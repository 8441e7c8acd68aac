"""The mark on a part of a record that the model is not shown."""

from enum import IntEnum
from typing import Any


class Hiding(IntEnum):
    """Why a value is not shown. Where several reasons apply, the highest counts."""

    SHOWN = 0
    CUT = 1
    """Past `max_items`. It may be listed against a false denial."""
    UNLISTED = 2
    """Not under `fields`. As secret as a withheld value."""
    WITHHELD = 3


class Hidden:
    """Stands in for a value. It is no JSON type, so code that forgets about it fails rather than leaks."""

    __slots__ = ("value", "why")

    def __init__(self, value: Any, why: Hiding) -> None:
        self.value = value
        self.why = why


def holds_hidden(value: Any) -> bool:
    if type(value) is dict:
        return any(map(holds_hidden, value.values()))
    if type(value) is list:
        return any(map(holds_hidden, value))
    return type(value) is Hidden


def revealed(value: Any) -> Any:
    """The value with its hidden parts put back. For deciding, never for reporting."""
    if type(value) is dict:
        return {key: revealed(child) for key, child in value.items()}
    if type(value) is list:
        return [revealed(child) for child in value]
    return revealed(value.value) if type(value) is Hidden else value


def visible(value: Any) -> Any:
    """The value with its hidden parts left out."""
    if type(value) is dict:
        return {key: visible(child) for key, child in value.items() if type(child) is not Hidden}
    if type(value) is list:
        return [visible(child) for child in value if type(child) is not Hidden]
    return None if type(value) is Hidden else value
