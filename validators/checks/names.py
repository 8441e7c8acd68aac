"""A proper name that is not in the view or the procedure, nor one edit from a word there, is noted."""

import re
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context, finding_about
from claimledger.validators.english.lists import KNOWN
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import show
from claimledger.validators.record.known import Known
from claimledger.validators.record.values import fold

_WORD: Final = re.compile(r"[^\W\d_]+")
_FAMILIAR: Final = KNOWN["term"] | KNOWN["calendar"]
_ORDINARY_ENDS: Final = (
    "s",
    "ed",
    "ing",
    "ion",
    "ly",
    "ment",
    "ity",
    "ce",
    "ure",
    "al",
    "ive",
    "ic",
    "ware",
    "one",
    "body",
)
_MAX_NAMES: Final = 200


def check(context: Context) -> Iterator[Finding]:
    if context.procedure.level("unknown_name") == "off":
        return
    seen: set[str] = set()
    for sentence, citation in context.sentences:
        for name in _names_in(sentence, context):
            folded = fold(name)
            if folded in seen or folded in _FAMILIAR or len(seen) > _MAX_NAMES:
                continue
            seen.add(folded)
            if not _is_known(folded, context.known):
                yield finding_about(
                    citation, "unknown_name", f"The name {show(name, 100)} is nowhere in what was shown."
                )


def _names_in(sentence: Sentence, context: Context) -> Iterator[str]:
    chunks = sentence.chunks
    for at in [at for at, chunk in enumerate(chunks) if not chunk.islower()]:
        name = chunks[at].strip("()[].,;:!?*").removesuffix("'s").removesuffix("’s").partition("-")[0]
        if not (2 < len(name) < 40 and name.isalpha() and name[0].isupper()) or name.isupper():
            continue
        word = context.lexicon.word(name.lower())
        if word.kind != "content" or word.hedges or word.stem in context.lexicon.vocabulary:
            continue
        # Every sentence opens with a capital, so a first word is a name only when it acts or owns.
        if at == 0 or chunks[at - 1][-1] in ".!?:;":
            following = chunks[at + 1] if at + 1 < len(chunks) else ""
            acts = following.rstrip(".,").endswith("ed") or following in (
                "sent",
                "made",
                "ran",
                "took",
                "gave",
                "wrote",
            )
            if not (acts or (name != chunks[at].rstrip(",") and "-" not in chunks[at] and following)) or name.endswith(
                _ORDINARY_ENDS
            ):
                continue
        yield name


def _is_known(name: str, known: Known) -> bool:
    half = len(name) // 2
    for text in known.texts():
        if name in text and (len(name) > 4 or re.search(rf"(?<![a-z]){name}|{name}(?![a-z])", text)):
            return True
        # One edit leaves one half as it was, unless it swaps the two middle letters.
        if (name[:half] in text or name[half + 1 :] in text) and any(
            _is_one_edit(name, word) for word in set(_WORD.findall(text)) if abs(len(word) - len(name)) < 2
        ):
            return True
    return False


def _is_one_edit(left: str, right: str) -> bool:
    same = next((at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))
    left, right = left[same:], right[same:]
    swapped = left[:2] == right[:2][::-1] and left[2:] == right[2:]
    return left[1:] == right[1:] or left[1:] == right or left == right[1:] or swapped
