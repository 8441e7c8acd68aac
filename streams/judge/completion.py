"""Reading the body of a chat completion."""

import json
from dataclasses import dataclass
from typing import Any

from claimledger.schemas.json_event import encodable


@dataclass(frozen=True)
class Completion:
    text: str
    """The model's words if it simply finished. Otherwise the whole body, where the verifier finds what happened."""
    input_tokens: int | None
    output_tokens: int | None


def read_completion(body: str) -> Completion | None:
    """None when the body is no chat completion, as when a gateway sends its error page with status 200."""
    reply = _parsed(body)
    choice = _member(reply, "choices", 0)
    if not isinstance(choice, dict) or choice.get("error") or choice.get("finish_reason") == "error":
        return None
    content = _member(choice, "message", "content")
    finished = choice.get("finish_reason") in ("stop", None) and not _member(choice, "message", "refusal")
    return Completion(
        encodable(content) if finished and isinstance(content, str) else body,
        _count(_member(reply, "usage", "prompt_tokens")),
        _count(_member(reply, "usage", "completion_tokens")),
    )


def words_of(response: str) -> str:
    """The model's own words in a `Completion.text`, to show it in the next attempt."""
    message = _member(_parsed(response), "choices", 0, "message")
    if not isinstance(message, dict):
        return response
    said = message.get("content") or _member(message, "tool_calls", 0, "function", "arguments") or ""
    return said if isinstance(said, str) else json.dumps(said)


def complaint_in(body: str) -> str:
    """What the server says went wrong."""
    reply = _parsed(body)
    for keys in (("error", "message"), ("error",), ("message",), ("detail",)):
        if isinstance(message := _member(reply, *keys), str):
            return encodable(message)
    return body


def _parsed(body: str) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _member(value: Any, *keys: str | int) -> Any:
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value <= 10**12 else None
