"""The words in a field's name, or in a short value: `dest_port`, `mfaUsed`, `clientip`, `NOT_APPLIED`."""

import re
from functools import lru_cache
from typing import Final

from claimledger.validators.english.lexicon import Lexicon, Word
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.stems import stem

_PART: Final = re.compile(
    r"(?i:2fa|2sv|sha256|sha1|md5|ipv[46])|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_A-Za-z]+"
)
_PADDING: Final = GRAMMAR["padding"]
_NEGATING: Final = frozenset({"no", "not", "non", "without", "never"})


class Name:
    __slots__ = ("concepts", "core", "negative", "roles", "words")

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        parts = [piece for part in _PART.findall(text[:200]) for piece in _unglued(part.lower(), lexicon)]
        words = lexicon.with_phrases([lexicon.word(part) for part in parts])
        self.negative = sum(word.negative or word.text in _NEGATING for word in words) % 2 == 1
        """As in `noPassword` and `unsigned`."""
        self.words: list[Word] = [word for word in words if word.text not in _PADDING and word.text not in _NEGATING]
        self.concepts = frozenset(word.concept for word in self.words)
        self.core = self.concepts - lexicon.wrapper
        """What it is about: `attachment` in `attachmentCount`."""
        self.roles = frozenset(role for word in self.words for role in word.roles.items())


@lru_cache(maxsize=20_000)
def _remembered(text: str, lexicon: Lexicon) -> Name:
    return Name(text, lexicon)


def name_of(key: str, lexicon: Lexicon) -> Name:
    """Keys recur from record to record, so their words are remembered. Values go to `Name` itself."""
    return _remembered(key[:200], lexicon)


def _unglued(part: str, lexicon: Lexicon) -> list[str]:
    """`clientip` as `client` and `ip`, when both halves are known words."""
    if not 6 <= len(part) <= 24 or lexicon.word(part).stem in lexicon.vocabulary:
        return [part]
    for at in range(2, len(part) - 1):
        left, right = part[:at], part[at:]
        if (left in ("is", "has", "to") or stem(left) in lexicon.vocabulary) and stem(right) in lexicon.vocabulary:
            return [left, right]
    return [part]
