"""The words in a field's name, or in a short value: `dest_port`, `mfaUsed`, `clientip`, `NOT_APPLIED`."""

import re
from functools import lru_cache
from typing import Final

from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.stems import stem
from claimledger.validators.english.words import Sides, Word

_PART: Final = re.compile(
    r"(?i:2fa|2sv|sha256|sha1|md5|ipv[46])|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_A-Za-z]+"
)
_PADDING: Final = GRAMMAR["padding"]
_SHORTENED: Final = {"ppid": ["parent", "pid"], "cpid": ["child", "pid"]}
_NEGATING: Final = frozenset({"no", "not", "non", "without", "never"})


class Name:
    __slots__ = ("concepts", "core", "negative", "neutral", "roles", "specific", "words")

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        groups = lexicon.groups
        words = lexicon.with_phrases([word for part in _PART.findall(text[:200]) for word in _words_in(part, lexicon)])
        negating = [at for at, word in enumerate(words) if word.negative or word.text in _NEGATING]
        # In `includesNonAdmins`, "non" turns the next word and not the whole name.
        inner = [at for at in negating if words[at].text == "non" and at and words[at - 1].text not in _PADDING]
        words = [word for at, word in enumerate(words) if at - 1 not in inner]
        self.negative = (len(negating) - len(inner)) % 2 == 1
        """As in `noPassword` and `unsigned`."""
        self.words = [word for word in words if word.text not in _PADDING and word.text not in _NEGATING]
        self.concepts = frozenset([word.concept for word in self.words])
        self.core = self.concepts - groups.wrapper
        """What it is about: `attachment` in `attachmentCount`."""
        self.specific = self.core - groups.general - groups.switch
        """What sets it apart: `mfa` in `userMfaEnabled`."""
        self.roles: Sides = {line: side for word in words for line, side in word.name_roles.items()}
        self.neutral = frozenset([word.concept for word in self.words if not word.name_roles])
        """Its words apart from those that give it a role."""


def name_of(text: str, lexicon: Lexicon) -> Name:
    """Keys and one-word codes recur from record to record, so they are read once. Other texts are not kept."""
    return _remembered(text, lexicon) if len(text) < 50 and text.isidentifier() else Name(text, lexicon)


@lru_cache(maxsize=20_000)
def _remembered(text: str, lexicon: Lexicon) -> Name:
    return Name(text, lexicon)


@lru_cache(maxsize=20_000)
def _words_in(part: str, lexicon: Lexicon) -> list[Word]:
    return [lexicon.word(piece) for piece in _unglued(part.lower(), lexicon)]


def _unglued(part: str, lexicon: Lexicon) -> list[str]:
    """`filecontenthash` as its three words, when each is a known one."""
    if part in _SHORTENED:
        return _SHORTENED[part]
    if not 5 <= len(part) <= 30 or lexicon.knows(lexicon.word(part).stem):
        return [part]
    for at in range(len(part) - 2, 1, -1):
        left = part[:at]
        if left in ("is", "has") or ((at > 2 or left in ("ip", "os", "to")) and lexicon.knows(stem(left))):
            rest = _unglued(part[at:], lexicon)
            if lexicon.knows(stem(rest[-1])) or rest[-1] == "at":
                return [left, *rest]
    return [part]
