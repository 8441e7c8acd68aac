"""What each word means to the screen: its concept, its part in a sentence, and the states and roles it names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import lru_cache
from typing import Final

from claimledger.validators.english import lists
from claimledger.validators.english.groups import Groups
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.stems import stem
from claimledger.validators.settings import Words

_FUNCTION_KINDS: Final = ("idiom", "negator", "boundary", "auxiliary", "preposition", "filler")
_LITERAL_LISTS: Final = (*_FUNCTION_KINDS, "hedge", "lacking")
_NEGATIVE_PREFIX: Final = re.compile(r"(?:un(?!der|i[^dnm]|til|less)|non(?!e|ce))([a-z]{4,})")
_MAX_REMEMBERED: Final = 50_000

ENDS_CLAUSE: Final = frozenset({"punctuation", "boundary"})

Sides = dict[int, int]
"""For each line of a word list that holds a word: the side that it is on."""


Role = tuple[int, int]
"""A line of roles.txt, and a side of it."""


class Word:
    """A word or a set phrase. One object serves every use of it."""

    __slots__ = (
        "alternatives",
        "concept",
        "hedges",
        "kind",
        "name_roles",
        "negative",
        "opens_phrase",
        "roles",
        "states",
        "stem",
        "text",
    )

    def __init__(self, text: str, kind: str = "content") -> None:
        self.text = self.stem = self.concept = text
        self.kind = kind
        """`content`, `number`, `identifier`, `quotation`, `punctuation`, or a list's name in grammar.txt."""
        self.negative = self.hedges = self.opens_phrase = False
        self.states: Sides = {}
        self.roles: Sides = {}
        self.name_roles: Sides = {}
        """Its roles in a field's name, where `from` and `by` have one too."""
        self.alternatives: Sides = {}

    def __repr__(self) -> str:
        return f"<{self.kind} {self.concept}>"


class Lexicon:
    """The word lists, with a procedure's additions."""

    def __init__(self, added: Words) -> None:
        self._words: dict[str, Word] = {}
        self._concepts: dict[str, str] = {}
        self._phrases: dict[tuple[str, ...], str] = {}
        for group in [*map(lists.entries, lists.lines("synonyms")), *added.synonyms]:
            keys = [_key(entry) for entry in group]
            concept = next((self._concepts[key] for key in keys if key in self._concepts), keys[0] if keys else "")
            self._concepts |= dict.fromkeys(keys, concept)
        self._states = self._sides([*lists.sides("opposites"), *added.opposites])
        self._roles = self._sides([*lists.sides("roles"), *added.roles])
        self._named_roles: dict[str, Role] = {}
        for line, group in enumerate(lists.sides("roles")):
            self._named_roles |= {words[0]: (line, side) for side, words in enumerate(group)}
        self._alternatives = self._sides(lists.sides("alternatives"))
        self._phrases = {tuple(key.split()): key for key in self._concepts if " " in key}
        for name in _LITERAL_LISTS:
            self._phrases |= {tuple(_key(entry).split()): entry for entry in GRAMMAR[name] if " " in entry}
        self._openers = {stems[0] for stems in self._phrases}
        self._pairs = {stems[:2] for stems in self._phrases}

        self.groups = groups = Groups(**{group.name: self.concepts(GRAMMAR[group.name]) for group in fields(Groups)})
        self.paraphrases = {
            self.concept(key): self.concepts(group) for key, group in lists.named("paraphrases").items()
        }
        self.related = {self.concept(key): self.concepts(group) for key, group in lists.named("related").items()}
        self.vocabulary = {
            *self._concepts,
            *self._states,
            *self._roles,
            *groups.general,
            *groups.wrapper,
            *groups.light,
            *groups.attribute,
            *groups.other,
        }
        """Stems into which a name without separators, such as `clientip`, may be split."""

    def concept(self, entry: str) -> str:
        key = _key(entry)
        return self._concepts.get(key, key)

    def concepts(self, entries: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self.concept, entries))

    def word(self, text: str) -> Word:
        """The meaning of one lower-case word, or of a set phrase."""
        if (word := self._words.get(text)) is None:
            if len(self._words) >= _MAX_REMEMBERED:
                self._words.clear()
            word = self._define(text)
            if len(text) < 40:
                self._words[text] = word
        return word

    def with_phrases(self, words: list[Word]) -> list[Word]:
        """The words, with each set phrase made one."""
        joined: list[Word] = []
        done = 0
        for at in [at for at, word in enumerate(words[:-1]) if word.opens_phrase]:
            if at < done or (words[at].stem, words[at + 1].stem) not in self._pairs:
                continue
            for length in (3, 2):
                stems = tuple(word.stem for word in words[at : at + length])
                if phrase := self._phrases.get(stems):
                    if stems[0] == "log" and words[at].text == "logged" and _is_about_logging(words[at + 2 : at + 4]):
                        break
                    joined += [*words[done:at], self.word(phrase)]
                    done = at + len(stems)
                    break
        return joined + words[done:] if done else words

    def role(self, name: str) -> Role:
        """A role by the first word on its side in roles.txt."""
        return self._named_roles[name]

    def _define(self, text: str) -> Word:
        word = Word(text, next((kind for kind in _FUNCTION_KINDS if text in GRAMMAR[kind]), "content"))
        word.stem = _key(text) if " " in text and word.kind == "negator" else text if " " in text else stem(text)
        word.hedges = text in GRAMMAR["hedge"]
        word.opens_phrase = word.stem in self._openers
        base = word.stem
        if word.kind == "content" and (prefixed := _NEGATIVE_PREFIX.fullmatch(text)):
            word.negative, base = True, stem(prefixed[1])
        word.concept = self._concepts.get(base, base)
        word.name_roles = {} if word.negative else self._roles.get(word.concept, {})
        word.roles = {} if text in GRAMMAR["name_only"] or word.stem in GRAMMAR["name_only"] else word.name_roles
        if word.kind in ("content", "negator"):
            word.states = self._states.get(word.concept, {})
            word.alternatives = self._alternatives.get(word.concept, {})
        return word

    def _sides(self, groups: Sequence[Sequence[Sequence[str]]]) -> dict[str, Sides]:
        table: dict[str, Sides] = {}
        for line, group in enumerate(groups):
            for side, entries in enumerate(group):
                for entry in entries:
                    key = _key(entry)
                    table.setdefault(self._concepts.setdefault(key, key), {})[line] = side
        return table


def _key(entry: str) -> str:
    return " ".join(map(stem, entry.lower().replace("-", " ").replace("_", " ").split()))


def _is_about_logging(following: list[Word]) -> bool:
    """ "Logged in the record" is no login."""
    return bool(following) and following[0].text in ("the", "this")


@lru_cache(maxsize=64)
def lexicon_with(added: Words) -> Lexicon:
    return Lexicon(added)
