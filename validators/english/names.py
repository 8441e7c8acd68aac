"""The words in a field's name, or in a short value: `dest_port`, `mfaUsed`, `clientip`, `NOT_APPLIED`."""

import re
from functools import lru_cache
from typing import Final

from claimledger.validators.english.lexicon import Lexicon, Sides, Word
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.stems import stem

_PART: Final = re.compile(
    r"(?i:2fa|2sv|sha256|sha1|md5|ipv[46])|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_A-Za-z]+"
)
_PADDING: Final = GRAMMAR["padding"]
_NEGATING: Final = frozenset({"no", "not", "non", "without", "never"})


class Name:
    __slots__ = ("concepts", "core", "negative", "neutral", "roles", "words")

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        parts = [piece for part in _PART.findall(text[:200]) for piece in _unglued(part.lower(), lexicon)]
        words = lexicon.with_phrases([lexicon.word(part) for part in parts])
        negating = [at for at, word in enumerate(words) if word.negative or word.text in _NEGATING]
        # In `includesNonMembers`, "non" turns the next word and not the whole name.
        inner = [at for at in negating if words[at].text == "non" and at and words[at - 1].text not in _PADDING]
        words = [word for at, word in enumerate(words) if at - 1 not in inner]
        self.negative = (len(negating) - len(inner)) % 2 == 1
        """As in `noPassword` and `unsigned`."""
        self.words: list[Word] = [word for word in words if word.text not in _PADDING and word.text not in _NEGATING]
        self.concepts = frozenset(word.concept for word in self.words)
        self.core = self.concepts - lexicon.groups.wrapper
        """What it is about: `attachment` in `attachmentCount`."""
        self.roles: Sides = {line: side for word in words for line, side in word.name_roles.items()}
        self.neutral = frozenset(word.concept for word in self.words if not word.name_roles)
        """Its words apart from those that give it a role."""


@lru_cache(maxsize=20_000)
def name_of(key: str, lexicon: Lexicon) -> Name:
    """Keys recur from record to record, so their words are remembered. Values go to `Name` itself."""
    return Name(key, lexicon)


@lru_cache(maxsize=20_000)
def name_within(parent: str, key: str, lexicon: Lexicon) -> Name:
    """A key's name, with its parent's when it is only `items`, `count` or `enabled`."""
    name = name_of(key, lexicon)
    return name_of(f"{parent} {key}", lexicon) if parent and name.core <= lexicon.groups.switch else name


def _unglued(part: str, lexicon: Lexicon) -> list[str]:
    """`filecontenthash` as its three words, when each is a known one."""
    if not 5 <= len(part) <= 30 or lexicon.word(part).stem in lexicon.vocabulary:
        return [part]
    for at in range(len(part) - 2, 1, -1):
        left = part[:at]
        if left in ("is", "has") or stem(left) in lexicon.vocabulary:
            rest = _unglued(part[at:], lexicon) if at > 2 or len(part) < 14 else [part[at:]]
            if stem(rest[-1]) in lexicon.vocabulary or rest[-1] == "at":
                return [left, *rest]
    return [part]
