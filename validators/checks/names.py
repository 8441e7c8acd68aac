"""A proper name that is not in the view or the procedure, nor one edit from a word there, is noted."""

import re
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context, finding_about
from claimledger.validators.json_text import show
from claimledger.validators.record.values import fold

_WORD: Final = re.compile(r"[^\W\d_]+")
_ORDINARY_ENDS: Final = ("s", "ed", "ing", "ion", "ly", "ment", "ity", "ce", "ure", "al", "ive", "ic", "ware", "body")
_PAST: Final = frozenset({"sent", "made", "ran", "took", "gave", "wrote"})
_MAX_NAMES: Final = 200
_MAX_TRIES: Final = 200


def check(context: Context) -> Iterator[Finding]:
    if not context.sentences or context.procedure.level("unknown_name") == "off":
        return
    known = context.known
    seen: set[str] = set()
    for sentence, citation in context.sentences:
        for at, chunk in sentence.notable:
            if not chunk.may_name or (name := chunk.bare.partition("-")[0]) in seen or len(seen) > _MAX_NAMES:
                continue
            folded = fold(name)
            if _is_in(folded, known.text) or not _is_name(name, sentence.written, at):
                continue
            seen.add(name)
            if not any(_is_in(folded, text) or _is_near(folded, text) for text in known.texts()):
                yield finding_about(citation, "unknown_name", f"The name {show(name)} is nowhere in what was shown.")


def _is_name(name: str, written: list[str], at: int) -> bool:
    """Every sentence opens with a capital, so a first word is a name only when it acts or owns."""
    if at and written[at - 1][-1] not in ".!?:;":
        return True
    following = "".join(written[at + 1 : at + 2]).rstrip(".,")
    acts = following.endswith("ed") or following in _PAST or written[at].endswith(("'s", "’s"))
    return acts and "-" not in written[at] and not name.endswith(_ORDINARY_ENDS)


def _is_in(name: str, text: str) -> bool:
    """A short name must at least begin or end a word."""
    at = text.find(name)
    if at < 0 or len(name) > 4:
        return at >= 0
    for _ in range(_MAX_TRIES):
        if not text[at - 1 : at].isalpha() or not text[at + len(name) : at + len(name) + 1].isalpha():
            return True
        if (at := text.find(name, at + 1)) < 0:
            break
    return False


def _is_near(name: str, text: str) -> bool:
    """One edit leaves the start or the end of a name as it was, so only the words around those are compared."""
    half = len(name) // 2
    for piece in (name[:half], name[half + 1 :]):
        at = text.find(piece)
        for _ in range(_MAX_TRIES):
            if at < 0:
                break
            around = text[max(0, at - len(name)) : at + len(name) + 2]
            if any(_is_one_edit(name, word) for word in _WORD.findall(around) if -2 < len(word) - len(name) < 2):
                return True
            at = text.find(piece, at + 1)
    return False


def _is_one_edit(left: str, right: str) -> bool:
    same = next((at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))
    left, right = left[same:], right[same:]
    swapped = left[:2] == right[:2][::-1] and left[2:] == right[2:]
    return left[1:] == right[1:] or left[1:] == right or left == right[1:] or swapped
