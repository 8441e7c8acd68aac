"""Reading what lies between two spaces."""

import re
from functools import lru_cache
from typing import Final

from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.lists import KNOWN
from claimledger.validators.english.quantities import QUANTITY_WORDS
from claimledger.validators.english.quantity import unit_of
from claimledger.validators.english.words import IDENTIFIER, NUMBER, Word

QUOTED: Final = "\ue000"
"""Stands in for a quotation."""
COMMA: Final = Word(",", "punctuation")
NO_WORD: Final = re.compile(
    r"(?![bcfgps]l|[bcdfgptw]r|[cgprstw]h|[dst]w|s[ckmnpqt]|kn|ps|ht)[b-df-hj-np-tv-xz]{2}[a-z]{3,20}|[A-Z]{8,20}"
)
"""Letters that begin no English word, as in `jsmith`, or that are too many for an acronym."""

_BREAK: Final = Word(";", "punctuation")
_STOP: Final = Word(".", "punctuation")
_BRACKET: Final = Word("(", "punctuation")
_PUNCTUATION: Final = {",": COMMA, ".": _STOP, "!": _STOP, "?": _STOP, ")": _BRACKET}
_QUOTATION: Final = Word(QUOTED, "quotation")
_OPENING: Final = "([{<*\"'“‘`"
_CLOSING: Final = ".,;:!?)]}>*\"'”’`"
_NUMBER: Final = re.compile(r"[~$€£#]?(-?[0-9][0-9,]*+(?:\.[0-9]++)?)(?:-?(%|[a-z]{1,12})(?:-[a-z]+)?)?")
_PLAIN: Final = re.compile(r"[^\W\d_]++(?:[-/'’][^\W\d_]++)*+")
_ODD_WORDS: Final = frozenset({"2fa", "2sv", "e.g", "att&ck", "sha256", "sha1", "md5", "%"})
_FAMILIAR: Final = KNOWN["term"] | KNOWN["calendar"]
_MAX_REMEMBERED: Final = 50_000


class Chunk:
    """A word with its punctuation, or several that are joined by hyphens."""

    __slots__ = ("bare", "is_notable", "marks", "may_identify", "may_name", "words")

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        opened = text.lstrip(_OPENING)
        bare = opened.rstrip(_CLOSING)
        words = _words_of(bare.lower(), lexicon)
        self.bare = bare = bare[:-2] if bare.endswith(("'s", "’s")) else bare
        """Without punctuation, or a possessive."""
        self.may_identify = len(bare) > 3 and not (bare.isalpha() and (bare[1:].islower() or bare.isupper()))
        self.may_identify = self.may_identify or bare == "named" or bool(NO_WORD.fullmatch(bare))
        self.may_name = bare[:1].isupper() and _is_unfamiliar(bare.partition("-")[0], lexicon)
        self.is_notable = self.may_identify or self.may_name
        self.marks = 0
        for word in words:
            self.marks |= word.marks
        if text[0] == "(":
            words.insert(0, _BRACKET)
        if text[-1] in _CLOSING and bare != "e.g":
            closing = opened[len(opened.rstrip(_CLOSING)) :].strip("\"'”’`*")
            words += [_PUNCTUATION.get(closing[-1], _BREAK)] if closing else []
        self.words = words


@lru_cache(maxsize=64)
def chunks_for(lexicon: Lexicon) -> dict[str, Chunk]:
    """The chunks that have been read, by their text."""
    return {}


def read_chunk(text: str, known: dict[str, Chunk], lexicon: Lexicon) -> Chunk:
    """Ordinary words are added to `known`. Identifiers and long numbers are never kept."""
    chunk = Chunk(text, lexicon)
    if len(text) < 6 or text in QUANTITY_WORDS or (len(text) < 40 and not chunk.marks & (IDENTIFIER | NUMBER)):
        if len(known) >= _MAX_REMEMBERED:
            known.clear()
        known[text] = chunk
    return chunk


def _words_of(text: str, lexicon: Lexicon) -> list[Word]:
    if text in ("sha-256", "sha-1"):
        text = text.replace("-", "")
    if text.isalpha() or text in _ODD_WORDS or text == "n/a":
        return [lexicon.word(text)]
    if "@" not in text and text.count(".") < 2:
        if _PLAIN.fullmatch(text):
            return _joined_words(text.replace("’", "'"), lexicon)
        if (number := _NUMBER.fullmatch(text)) and _is_amount(number):
            return [Word(number[1], "number", NUMBER), *([lexicon.word(number[2])] if number[2] else [])]
    if QUOTED in text:
        return [_QUOTATION]
    return [Word(text.removesuffix("'s").removesuffix("’s"), "identifier", IDENTIFIER)] if text else []


def _is_amount(number: re.Match[str]) -> bool:
    """Such as "5MB", "3rd" and "90-day", but not "4xx" or "3DS"."""
    suffix = number[2]
    return not suffix or "-" in number[0][1:] or suffix in ("k", "x", "st", "nd", "rd", "th") or bool(unit_of(suffix))


def _joined_words(text: str, lexicon: Lexicon) -> list[Word]:
    if text.endswith("n't"):
        verb = {"ca": "can", "wo": "will"}.get(text[:-3], text[:-3])
        return [lexicon.word(verb), lexicon.word("not")]
    if text.endswith("-free"):
        return [lexicon.word("without"), *map(lexicon.word, text.split("-")[:-1]), _BREAK]
    if (text.startswith(("no-", "not-", "zero-", "one-", "first-")) and text != "no-one") or "-no-" in text:
        return [Word(text)]  # "no-reply" denies nothing, and "one-time" counts nothing
    text = text.removesuffix("-for").removesuffix("-to")  # "forwarded-for" and "reply-to" are one name each
    text = text.replace("non-", "non").replace("-and-", "-").replace("/", "-or-").replace("'", "-")
    return [lexicon.word(part) for part in text.split("-")]


def _is_unfamiliar(name: str, lexicon: Lexicon) -> bool:
    if not (2 < len(name) < 40 and name.isalpha()) or name.isupper() or name.lower() in _FAMILIAR:
        return False
    word = lexicon.word(name.lower())
    return word.kind == "content" and not word.marks and not lexicon.knows(word.stem)
