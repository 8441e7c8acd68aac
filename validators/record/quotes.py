"""Finding an excerpt in a text, as whole words."""

import re
import unicodedata
from typing import Final

from claimledger.validators.record.values import fold_in_place

_VERSIONED: Final = re.compile(r"[a-z]/[0-9.]+\Z")
_NUMBER_GOES_ON: Final = re.compile(r"[.,][0-9]")
_NUMBER_BEGAN: Final = re.compile(r"(?:[0-9][.,]|(?<![\w-])-)\Z")
_NEGATING_PREFIX: Final = re.compile(r"\b(?:non|un|not|no|anti)-\Z")
_ADDRESS: Final = re.compile(r"[\w.+@-]+\.[a-z]{2,}")
_MAX_TRIES: Final = 10_000


def excerpt(quote: str, text: str) -> str | None:
    """The text's own spelling of the quote, or None. Runs of white space count as one space."""
    found = _find(quote.strip(), text)
    if found is None:
        found = _find(" ".join(quote.split()), " ".join(text.split()))
    return found


def _find(quote: str, text: str) -> str | None:
    wanted, folded = fold_in_place(quote), fold_in_place(text)
    start = folded.find(wanted)
    for _ in range(_MAX_TRIES):
        if start < 0 or not wanted:
            break
        end = start + len(wanted)
        if _begins_whole(wanted, folded[max(0, start - 6) : start]) and _ends_whole(wanted, folded[end : end + 3]):
            composed = text if text.isascii() else unicodedata.normalize("NFC", text)
            return (composed if len(composed) == len(folded) else folded)[start:end]
        start = folded.find(wanted, start + 1)
    return None


def _begins_whole(quote: str, before: str) -> bool:
    if not before or before[-1] == " " or not _in_word(quote[0]):
        return True
    if _in_word(before[-1]):
        return before[-2:] in ("\\n", "\\r", "\\t")
    if quote[0].isdigit() and _NUMBER_BEGAN.search(before):  # "5" is not in "2.5" or "-5"
        return False
    if before[-1] in ".-" and _in_word(before[-2:-1]) and "@" in quote and _ADDRESS.fullmatch(quote):
        return False
    return not _NEGATING_PREFIX.search(before)


def _ends_whole(quote: str, after: str) -> bool:
    if not after or after[0] == " " or not _in_word(quote[-1]):
        return True
    if _in_word(after[0]) or after.startswith("'t"):
        return False
    last = quote.rsplit(None, 1)[-1][-300:]
    if _NUMBER_GOES_ON.match(after):  # "Chrome/109" names a version, but "109" is not in "109.5"
        return not last[-1].isdigit() or bool(_VERSIONED.search(last))
    return not (after[0] in ".-" and _in_word(after[1:2]) and _ADDRESS.fullmatch(last))


def _in_word(character: str) -> bool:
    """Scripts that are written without spaces have no word edges to respect."""
    if character.isascii():
        return character.isalnum() or character == "_"
    if "\u2e80" <= character <= "\u9fff" or "\u0e00" <= character <= "\u0eff":
        return False
    return character.isalnum() or unicodedata.category(character) in ("Mn", "Mc", "Cf")
