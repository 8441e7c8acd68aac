"""A state is said to be off, with no negator, and the record does not know: "it remains unassigned"."""

from collections.abc import Iterator

from claimledger.validators.english.denials import Denial
from claimledger.validators.english.phrases import content
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import Word

TURNING = frozenset({"turn off", "disable", "off", "yet", "indefinitely", "forever"})
"""Concepts that may say so, beside the words that have a negative prefix."""


def implicit_denials(sentence: Sentence) -> Iterator[Denial]:
    """Each as the denial that it amounts to: "was not assigned"."""
    words, lexicon = sentence.words, sentence.lexicon
    for at, word in enumerate(words):
        if not (word.negative or word.concept in TURNING) or sentence.is_hedged(at):
            continue
        span = sentence.clause(at)
        clause = words[span.start : span.stop]
        if any(other.kind == "negator" or other.concept in lexicon.groups.recording for other in clause):
            continue
        state: list[Word] = []
        if word.negative and word.text.endswith("ed") and any(w.kind == "auxiliary" for w in words[at - 2 : at]):
            state = [lexicon.word(word.text.removeprefix("un").removeprefix("non"))]
        elif word.text == "yet" and sentence.texts[at + 1 : at + 3] == ["to", "be"]:
            state, clause = content(words[at + 3 : at + 4]), words[span.start : at + 4]
        elif word.text in ("indefinitely", "forever"):
            state = [lexicon.word("expire")]
        elif word.concept in ("turn off", "disable", "off") and at + 1 == span.stop:
            state = content(words[span.start : at])[-1:]
        if state:
            yield Denial(clause, [], state, {each.concept for each in content(clause) + state}, False, False)
