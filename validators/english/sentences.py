"""A model's sentence as words, with the reach of each negation."""

import re
from collections.abc import Set
from itertools import pairwise
from typing import Final

from claimledger.validators.english.chunks import COMMA, QUOTED, Chunk, chunks_for, read_chunk
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.quantities import quantities_in
from claimledger.validators.english.quantity import Quantity
from claimledger.validators.english.words import ENDS_CLAUSE, HEDGE, NEGATION, NUMBER, Role, Word
from claimledger.validators.lazy import lazy

_QUOTATION: Final = re.compile(
    r""""(?<![\w"]")((?:\\"(?=[^"\n]{0,2000}")|[^"\n]){1,2000}+)"|“([^“”\n]{1,500})”|`([^`\n]{1,500})`"""
    r"""|['‘](?<![\w'’]['‘])(?=\S)((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,200}+)(?<=\S)['’](?!\w)"""
)
_DASH: Final = re.compile(r"[—\n]|\s[–-]\s")
_SUBJECTS: Final = frozenset({"the", "there", "it", "its", "no", "this"})
_MODALS: Final = frozenset({"may", "might", "could", "would", "should", "must", "can", "will", "need", "needs"})
"""These hedge their own clause alone."""
_MAX_NUMBERS: Final = 100
_REACH: Final = 40
"""Words each way. It keeps the work linear for text without punctuation."""

_PARTED: Final = frozenset({"turn", "switch", "let", "take"})
_PARTICLES: Final = frozenset({"down", "away", "off", "on", "in", "through"})


class Sentence:
    """One claim's sentence, or all of the reasoning. Quoted text is one opaque word."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.lowered = text.lower()
        self.lexicon = lexicon
        self.quotations: list[str] = []
        is_plain = text.isascii()
        if not is_plain or '"' in text or "`" in text or text.count("'") > 1:
            text = _QUOTATION.sub(self._set_aside, text)
        if not is_plain or "\n" in text or " - " in text:
            text = _DASH.sub(" ; ", text)
        self.written = text.split() or ["-"]
        """What lies between spaces."""
        known = chunks_for(lexicon)
        self.notable: list[tuple[int, Chunk]] = []
        """The chunks that may be a name or an identifier, with their positions in `written`."""
        words: list[Word] = []
        marks = 0
        for at, chunk in enumerate(map(known.get, self.written)):
            if chunk is None:
                chunk = read_chunk(self.written[at], known, lexicon)
            words += chunk.words
            marks |= chunk.marks
            if chunk.is_notable:
                self.notable.append((at, chunk))
        concepts = [word.concept for word in words]
        if not _PARTED.isdisjoint(concepts):
            words = _rejoined(words)
            concepts = [word.concept for word in words]
        if not lexicon.phrase_starts.isdisjoint(pairwise(concepts)):
            words = lexicon.with_phrases(words)
            concepts = [word.concept for word in words]
            marks = 0
            for word in words:
                marks |= word.marks
        self.words: list[Word] = words
        self.marks = marks
        """Those of all its words."""
        self.concepts: set[str] = set(concepts)
        self.negated = self._negations() if marks & NEGATION else [False] * len(words)
        """For each word, whether a negator earlier in its clause, or its own prefix, turns it."""
        self.quantities: list[Quantity] = (
            quantities_in(words, self.marked(NUMBER)[:_MAX_NUMBERS]) if marks & NUMBER else []
        )

    @lazy
    def texts(self) -> list[str]:
        return [word.text for word in self.words]

    @lazy
    def roles(self) -> dict[range, set[Role]]:
        """The roles of each mention that has been read. Several screens ask."""
        return {}

    @property
    def is_compound(self) -> bool:
        return any(word.kind == "boundary" for word in self.words)

    def marked(self, mark: int) -> list[int]:
        """The positions of the words that have a mark."""
        return [at for at, word in enumerate(self.words) if word.marks & mark]

    def positions(self, concepts: Set[str]) -> list[int]:
        return [at for at, word in enumerate(self.words) if word.concept in concepts]

    def find(self, text: str) -> range | None:
        """The positions of the first mention of a lower-case text."""
        if text not in self.lowered:
            return None
        texts = self.texts
        if text in texts:
            return range(at := texts.index(text), at + 1)
        if text.isalpha():
            return None  # it is only a part of some word or phrase
        wanted = Sentence(text, self.lexicon).texts
        starts = (at for at, first in enumerate(texts) if wanted and first == wanted[0])
        return next((range(at, at + len(wanted)) for at in starts if texts[at : at + len(wanted)] == wanted), None)

    def clause(self, at: int) -> range:
        """The positions of the clause around one word."""
        words, start, end = self.words, at, at + 1
        first, last = max(0, at - _REACH), min(len(words), at + _REACH)
        while start > first and words[start - 1].kind not in ENDS_CLAUSE:
            start -= 1
        while end < last and (words[end].kind not in ENDS_CLAUSE or self._continues(end)):
            end += 1
        return range(start, end)

    def is_hedged(self, at: int) -> bool:
        """Whether a word lies in a condition, a guess or advice."""
        if self.marks & HEDGE and self.words[0].text in ("had", "were") and self.clause(at).start == 0:
            return True
        words, is_new_clause = self.words, False
        for before in range(at - 1, max(0, at - _REACH) - 1, -1) if self.marks & HEDGE else ():
            word = words[before]
            is_new_clause = is_new_clause or (word.text == "and" and words[before + 1].text in _SUBJECTS)
            is_noun = word.text == "check" and before and words[before - 1].kind in ("content", "filler")
            if word.marks & HEDGE and not is_noun and not (is_new_clause and word.text in _MODALS):
                return word.text != "could" or "could not be" not in self.lowered or not self._is_failure(at)
            if word.kind in ENDS_CLAUSE and word.text not in ("and", "who", "when", "where"):
                return False
        return False

    def _is_failure(self, at: int) -> bool:
        """In "it could not be created", nothing is guessed. In "it could not be confirmed", something is."""
        return bool(self.words[at].states) and self.texts[max(0, at - 3) : at] == ["could", "not", "be"]

    def _set_aside(self, match: re.Match[str]) -> str:
        self.quotations.append(match[match.lastindex or 0])
        return QUOTED

    def _negations(self) -> list[bool]:
        words = self.words
        flags = [False] * len(words)
        end, count = 0, len(words)
        for at in self.marked(NEGATION):
            if at < end:
                continue
            if words[at].negative:
                flags[at] = True
                continue
            end = at + 1
            while end < count and ((word := words[end]).kind not in ENDS_CLAUSE or self._continues(end)):
                if word.text == "that" and words[at].text == "without":
                    break  # what follows describes a thing that is there
                # A negator is not itself negated, unless it has a meaning of its own: "not failed to".
                flags[end] = bool(word.states) if word.kind == "negator" else not word.negative
                end += 1
        return flags

    def _continues(self, at: int) -> bool:
        """Whether a comma or "yet" leaves a negation in force, as in "no verdict, name or action"."""
        if self.words[at] is not COMMA:
            return self.words[at].text == "yet" and self.words[at - 1].kind == "negator"
        for word in self.words[at + 1 : at + 12]:
            if word.text in ("or", "nor"):
                return True
            if word.kind in ("auxiliary", "boundary", "negator") or (word.kind == "punctuation" and word is not COMMA):
                return False
        return False


def _rejoined(words: list[Word]) -> list[Word]:
    """With a verb's particle moved next to it: "turned the change down"."""
    at = next(at for at, word in enumerate(words) if word.concept in _PARTED)
    if words[at + 1 : at + 2] and words[at + 1].kind not in ("filler", "content"):
        return words
    for end in range(at + 2, min(at + 6, len(words))):
        ends_clause = end + 1 == len(words) or words[end + 1].kind in ENDS_CLAUSE or words[end + 1].text == "to"
        if words[end].text in _PARTICLES and ends_clause:
            return [*words[: at + 1], words[end], *words[at + 1 : end], *words[end + 1 :]]
    return words
