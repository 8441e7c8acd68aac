"""What each word means to the screen: its concept, its part in a sentence, and the states and roles it names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import pairwise
from typing import Final

from claimledger.validators.english import lists
from claimledger.validators.english.groups import Groups
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.quantities import QUANTITY_WORDS
from claimledger.validators.english.stems import stem
from claimledger.validators.english.words import DENYING, HEDGE, NEGATION, NUMBER, ROLE, STATE, Role, Sides, Word
from claimledger.validators.settings import Words

_FUNCTION_KINDS: Final = ("idiom", "negator", "boundary", "auxiliary", "preposition", "filler")
_DENYING: Final = GRAMMAR["absence"] | GRAMMAR["not"] | GRAMMAR["absent"] | GRAMMAR["unrecorded"]
_NEGATIVE_PREFIX: Final = re.compile(r"(?:un(?!der|i[^dnm]|til|less)|non(?!e|ce))([a-z]{4,})")
_MAX_REMEMBERED: Final = 50_000


class Lexicon:
    """The word lists, with a procedure's additions.

    A word's concept is the first entry in the lists that it shares a stem or a line of synonyms with: "enable" for
    "enabled", "login" for "signed in". A word that is in no list has its stem for a concept.
    """

    def __init__(self, added: Words) -> None:
        self._words: dict[str, Word] = {}
        self._concepts: dict[str, str] = {}
        for group in [*map(lists.entries, lists.lines("synonyms")), *filter(None, added.synonyms)]:
            keys = [_key(entry) for entry in group]
            concept = next((self._concepts[key] for key in keys if key in self._concepts), group[0].lower())
            self._concepts |= dict.fromkeys(keys, concept)
        self._states = self._sides([*lists.sides("opposites"), *added.opposites])
        self._roles = self._sides([*lists.sides("roles"), *added.roles])
        self._alternatives = self._sides(lists.sides("alternatives"))
        self._named_roles = {
            words[0]: (line, side)
            for line, group in enumerate(lists.sides("roles"))
            for side, words in enumerate(group)
        }
        self.groups = Groups(**{group.name: self._concepts_of(GRAMMAR[group.name]) for group in fields(Groups)})
        self.paraphrases = self._table("paraphrases")
        self.related = self._table("related")
        self.hinting = frozenset().union(*self.related.values())
        """Every word that may stand for a null field."""
        self.hinted: dict[str, set[str]] = {}
        """For a word of a sentence: the words of a field's name that it hints at."""
        for concept, hints in self._table("hints").items():
            for hint in hints:
                self.hinted.setdefault(hint, set()).add(concept)
        self._stems: dict[str, list[str]] = {}
        for base, concept in self._concepts.items():
            self._stems.setdefault(concept, []).append(base)

        self._phrases = {tuple(key.split()): key for key in self._concepts if " " in key}
        for name in (*_FUNCTION_KINDS, "hedge", "lacking"):
            self._phrases |= {tuple(_key(entry).split()): entry for entry in GRAMMAR[name] if " " in entry}
        self._starts = {stems[:2] for stems in self._phrases}
        self.phrase_starts = {
            (a, b) for first, second in self._starts for a in self._read(first) for b in self._read(second)
        }
        """The concepts that the first two words of a set phrase may have."""
        self.kin = {
            concept: frozenset(other for other, lines in self._states.items() if not lines.keys().isdisjoint(own))
            for concept, own in self._states.items()
        }
        """For each state: itself, its synonyms and its opposites."""

    def knows(self, stem: str) -> bool:
        """Whether any list has a word with this stem."""
        return stem in self._concepts

    def spellings(self, word: Word) -> list[str]:
        """A text that holds the word or a synonym is likely to hold one of these."""
        firsts = [base.partition(" ")[0] for base in self._stems.get(word.concept, [word.stem])]
        return [base[:-1] if len(base) > 4 else base for base in firsts]

    def role(self, name: str) -> Role:
        """A role by the first word on its side in roles.txt."""
        return self._named_roles[name]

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
        """The words, with each set phrase made one. The same list when there is none."""
        joined: list[Word] = []
        done = 0
        for at in [at for at, pair in enumerate(pairwise([word.stem for word in words])) if pair in self._starts]:
            if at < done or _is_about_logging(words[at : at + 3]):
                continue
            stems = tuple([word.stem for word in words[at : at + 4]])
            for length in range(len(stems), 1, -1):
                if phrase := self._phrases.get(stems[:length]):
                    joined += [*words[done:at], self.word(phrase)]
                    done = at + length
                    break
        return joined + words[done:] if done else words

    def _define(self, text: str) -> Word:
        word = Word(text, next((kind for kind in _FUNCTION_KINDS if text in GRAMMAR[kind]), "content"))
        word.stem = base = stem(text) if " " not in text else _key(text) if word.kind == "negator" else text
        if word.kind == "content" and (prefixed := _NEGATIVE_PREFIX.fullmatch(text)):
            word.negative, base = True, stem(prefixed[1])
        is_content = word.kind == "content" or " " in text
        word.concept = self._concepts.get(base, base) if is_content else text
        word.name_roles = {} if word.negative else self._roles.get(word.concept, {})
        word.roles = {} if word.concept in GRAMMAR["name_only"] else word.name_roles
        if is_content:
            word.states = self._states.get(word.concept, {})
            word.alternatives = self._alternatives.get(word.concept, {})
        word.marks = (
            NEGATION * (word.negative or word.kind == "negator")
            | DENYING * (text in _DENYING)
            | STATE * bool(word.states or word.alternatives)
            | ROLE * bool(word.roles)
            | NUMBER * (text in QUANTITY_WORDS)
            | HEDGE * (text in GRAMMAR["hedge"])
        )
        return word

    def _read(self, base: str) -> set[str]:
        """The concepts of the words with this stem. A function word is its own concept."""
        functions = {text for kind in _FUNCTION_KINDS for text in GRAMMAR[kind] if text.startswith(base[:-1])}
        return {self._concepts.get(base, base), *(text for text in functions if stem(text) == base)}

    def _concept(self, entry: str) -> str:
        return self._concepts.setdefault(_key(entry), entry.lower())

    def _concepts_of(self, entries: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self._concept, sorted(entries)))

    def _table(self, name: str) -> dict[str, frozenset[str]]:
        table: dict[str, frozenset[str]] = {}
        for key, group in lists.named(name).items():
            concept = self._concept(key)
            table[concept] = table.get(concept, frozenset()) | self._concepts_of(group)
        return table

    def _sides(self, groups: Sequence[Sequence[Sequence[str]]]) -> dict[str, Sides]:
        table: dict[str, Sides] = {}
        for line, group in enumerate(groups):
            for side, entries in enumerate(group):
                for entry in entries:
                    table.setdefault(self._concept(entry), {})[line] = side
        return table


def _key(entry: str) -> str:
    return " ".join(map(stem, entry.lower().replace("-", " ").replace("_", " ").split()))


def _is_about_logging(words: list[Word]) -> bool:
    """No login is meant by "logged in the record"."""
    return words[0].text == "logged" and words[-1].text in ("the", "this")


@lru_cache(maxsize=64)
def lexicon_with(added: Words) -> Lexicon:
    return Lexicon(added)
