"""JSON in and out: exact for large numbers, bounded in size, and always encodable as UTF-8."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Final

import orjson

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.json_event import encodable
from claimledger.schemas.limits import MAX_DEPTH, MAX_TEXT_BYTES

MAX_SHOWN: Final = 1000
"""Characters of one value in a claim, a fact or a finding."""

_LINE_BREAKS: Final = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}


class RepeatedKeyError(ValueError):
    """An object gives one key two values."""


def _exact_float(text: str) -> float | int:
    """Keep `9007199254740993.0` exact, which a float cannot."""
    number = float(text)
    if 2**53 <= abs(number) < 1e60 and (exact := Decimal(text)) == int(exact):
        return int(exact)
    return number


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if value is not merged[key] and canonical(value) != canonical(merged[key]):
                raise RepeatedKeyError(key)
    return merged


LENIENT: Final = json.JSONDecoder(parse_float=_exact_float, strict=False)
"""For records, which are as their vendor wrote them. The last of a repeated key wins."""

STRICT: Final = json.JSONDecoder(parse_float=_exact_float, object_pairs_hook=_without_conflicts)
MULTILINE: Final = json.JSONDecoder(parse_float=_exact_float, object_pairs_hook=_without_conflicts, strict=False)


def canonical(value: Any) -> str:
    """The same text for the same JSON. Unlike `==`, it tells `true` from `1`."""
    return json.dumps(value, sort_keys=True)


def as_text(given: object, what: str, code: str = "unreadable_event") -> str:
    """Text for text, bytes or a parsed value. Raises UnreadableError: with `code`, or as `limit_exceeded`."""
    try:
        if isinstance(given, str):
            text = given
        elif isinstance(given, bytes | bytearray | memoryview):
            data = bytes(given)
            text = data.decode(json.detect_encoding(data), "surrogatepass")
        else:
            text = json.dumps(given, ensure_ascii=False, separators=(",", ":"), default=_plain)
    except RecursionError:
        raise too_deep(what) from None
    except UnicodeDecodeError:
        raise UnreadableError(f"The {what} is not UTF-8 text.", code) from None
    except (TypeError, ValueError):
        raise UnreadableError(f"The {what} cannot be written as JSON.", code) from None
    if len(text) * 4 > MAX_TEXT_BYTES and len(text.encode(errors="surrogatepass")) > MAX_TEXT_BYTES:
        raise UnreadableError(f"The {what} is larger than {MAX_TEXT_BYTES:,} bytes.", "limit_exceeded")
    return text


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):  # a reply object from a provider's SDK
        return value.model_dump(mode="json")
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def too_deep(what: str) -> UnreadableError:
    return UnreadableError(f"The {what} is nested more than {MAX_DEPTH} levels deep.", "limit_exceeded")


def is_too_deep(value: Any, text: str) -> bool:
    """Whether `value`, parsed from `text`, is nested past the limit."""
    if text.count("{") + text.count("[") <= MAX_DEPTH:
        return False
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for node in level
            for child in (node.values() if type(node) is dict else node)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def looks_like_json(text: str) -> bool:
    return text.lstrip()[:1] in ("{", "[")


def embedded(text: str) -> dict[str, Any] | list[Any] | None:
    """The object or list that a string holds as JSON, if it does, however often it was encoded."""
    start = text.lstrip()[:2]
    if start[:1] not in ("{", "[") and start not in ('"{', '"['):
        return None
    try:
        value = MULTILINE.decode(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, str):
        return embedded(value)
    return None if is_too_deep(value, text) else value


def clip(text: str, limit: int = MAX_SHOWN) -> str:
    """Text that is bounded and encodable."""
    if len(text) > limit:
        return encodable(text[:limit]) + "…"
    return text if text.isascii() else encodable(text)


def dump(value: Any) -> str:
    """A value as one line of JSON."""
    try:
        text = json.dumps(value) if type(value) is float else orjson.dumps(value).decode()
    except TypeError:  # past 64 bits, or half a surrogate pair
        text = encodable(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
    return text if text.isascii() else text.translate(_LINE_BREAKS)


def show(value: Any, limit: int = MAX_SHOWN) -> str:
    """A value as one bounded line of JSON. A longer one becomes a string that ends in an ellipsis."""
    text = dump(value)
    if len(text) <= limit:
        return text
    return dump((value if isinstance(value, str) else text)[:limit] + "…")
