"""Finding the JSON objects in a model's text, outside its thinking."""

import re
from typing import Any, Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.limits import MAX_DEPTH
from claimledger.validators.json_text import MULTILINE, STRICT, RepeatedKeyError, is_too_deep, show, too_deep

_THINKING: Final = r"think|thinking|thought|reasoning|scratchpad"
_LANDMARK: Final = re.compile(
    rf"""(?P<object>\{{\s*+(?:["']|\Z)|\[\s*+\{{\s*+")|<(?P<open>{_THINKING})>|(?P<close></(?:{_THINKING})>)|\[(?P<bracket>think)\]""",
    re.IGNORECASE,
)
_CLOSE: Final = re.compile(rf"</(?:{_THINKING})>", re.IGNORECASE)
_STRING: Final = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN: Final = re.compile(rf"{_STRING}|[\[\]{{}}]", re.DOTALL)
_TRAILING_COMMA: Final = re.compile(rf"({_STRING}|[\[{{,]\s*+,)|,(?=\s*+[\]}}])", re.DOTALL)
_NAMES_ANSWER: Final = re.compile(r"""["'](?:verdict|claims)["']\s*:""")


def objects_in(text: str, repairs: list[str]) -> list[Any]:
    """Each JSON value that could be or hold an answer. Repairs that were needed are added to `repairs`.

    Raises UnreadableError when the text is cut off, or when something that looks like an answer cannot be read.
    """
    try:
        whole = STRICT.decode(text)
    except RecursionError:
        raise too_deep("response") from None
    except ValueError:
        return [value for span in _spans(text) if (value := _decode(span, repairs)) is not None]
    if is_too_deep(whole, text):
        raise too_deep("response")
    return [whole]


def _spans(text: str) -> list[str]:
    """The outermost braces. Tags count only outside them, so an answer may quote `</think>`."""
    spans: list[str] = []
    at = 0
    while mark := _LANDMARK.search(text, at):
        at = mark.end()
        if mark["close"]:
            spans.clear()
        elif mark["object"]:
            end = _end_of_object(text, mark.start())
            if end and not (_CLOSE.search(text, at, end) and not _is_json(text[mark.start() : end])):
                spans.append(text[mark.start() : end])
                at = end
            elif close := _CLOSE.search(text, at):  # a draft that was left unfinished
                spans.clear()
                at = close.end()
            else:
                raise UnreadableError("The response ends inside a JSON object.", "truncated_response")
            if not end and text.count("{", at) > 1000:  # each unfinished draft costs a pass over the rest
                raise UnreadableError("The response holds too many objects to read.", "limit_exceeded")
        else:
            closing = f"</{mark['open']}>" if mark["open"] else r"\[/think\]"
            if not (close := re.compile(closing, re.IGNORECASE).search(text, at)):
                raise UnreadableError("The response ends while the model is still thinking.", "truncated_response")
            at = close.end()
    return spans


def _end_of_object(text: str, start: int) -> int | None:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token[0] in ("{", "["):
            depth += 1
            if depth > MAX_DEPTH:
                raise too_deep("response")
        elif token[0] in ("}", "]"):
            depth -= 1
            if not depth:
                return token.end()
    return None


def _without_trailing_commas(span: str) -> str:
    return _TRAILING_COMMA.sub(lambda match: match[1] or "", span)


def _is_json(span: str) -> bool:
    try:
        MULTILINE.decode(_without_trailing_commas(span))
    except ValueError as error:
        return isinstance(error, RepeatedKeyError)
    return True


def _decode(span: str, repairs: list[str]) -> Any:
    """None for braces that are no JSON and no attempt at an answer."""
    mended = _without_trailing_commas(span)
    made = ["A trailing comma was removed."] if mended != span else []
    try:
        try:
            value = STRICT.decode(mended)
        except ValueError:
            value = MULTILINE.decode(mended)
            made.append("A raw line break or tab inside a string was escaped.")
    except RepeatedKeyError as error:
        message = f"The key {show(error.args[0], 80)} is repeated with different values."
        raise UnreadableError(message, "unreadable_response") from None
    except ValueError as error:
        if _NAMES_ANSWER.search(span):
            raise UnreadableError(f"The answer is not valid JSON: {error}.", "unreadable_response") from None
        return None
    repairs.extend(made)
    return value
