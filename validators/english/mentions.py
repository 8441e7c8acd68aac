"""How a sentence introduces a value that it spells out: what it calls the value, and at which end of an act it is."""

from dataclasses import dataclass
from typing import Final

from claimledger.validators.english.groups import Groups
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.voice import is_past
from claimledger.validators.english.words import ENDS_CLAUSE, Word

START: Final = 0
"""Whoever acts, sends or connects."""
END: Final = 1
"""Whatever is acted on, sent to or reached."""

_RELATIVES: Final = frozenset({"who", "that", "which"})
_COPULAS: Final = frozenset({"is", "was", "are", "were", "has", "had", "sits", "lives"})
_NAMING: Final = frozenset({"named", "called", "identified", "given", "as", "hosted", "located", "at", "in"})
_BEING: Final = frozenset({"was", "were", "is", "are", "been", "being", "got"})
_OPENERS: Final = frozenset({"whose", "he", "she", "it", "they", "the"})
_PRESENT: Final = frozenset({"listens", "sends", "connects", "comes", "goes"})
_LANDING: Final = frozenset({"listen", "aim", "direct", "land", "terminate", "impose"})
_LONGEST: Final = 20


@dataclass(slots=True)
class Mention:
    nouns: list[Word]
    """What it is called: `user`, `id` in both "the user's ID is x" and "the user who left has the ID x"."""
    ends: set[int]
    """Where the sentence's verbs and prepositions put it."""
    is_defined: bool = False
    """Whether the sentence is there to say what the value is, as "the owner is x" is."""


def mention_at(sentence: Sentence, span: range) -> Mention | None:
    """None when it is negated or hedged, or merely owns what is spoken of."""
    words, groups = sentence.words, sentence.lexicon.groups
    after = words[span.stop : span.stop + _LONGEST]
    if sentence.negated[span.start] or sentence.is_hedged(span.start) or (after and after[0].text == "s"):
        return None
    first = span.start
    while first > max(0, span.start - _LONGEST) and not _ends_clause(words[first - 1]):
        first -= 1
    before = words[first : span.start]
    label = _label(before)
    before = before[: len(before) - len(label)]
    nouns = [word for word in label if word.kind == "content" and word.text not in _NAMING]
    if label and label[-1].text == "the" and after and _is_noun(after[0]):  # "the x namespace"
        nouns.append(after[0])
    if not before:
        return _as_subject(nouns, after, groups)
    link = len(before)
    while link > 1 and before[link - 1].text in _NAMING:
        link -= 1
    if link > 1 and before[link - 1].text in _COPULAS:
        described = _described(before[: link - 1], groups)
        if before[-1].text in ("in", "on"):  # where the subject is, and not what
            return Mention(nouns, described.ends)
        if [word.text for word in label] in (["a"], ["an"]):  # "the host is a server" classes it
            return Mention([], set())
        if [word.text for word in before[link:]] == ["hosted", "at"]:
            return Mention(described.nouns, {END})
        return Mention(described.nouns + nouns, described.ends, is_defined=True)
    return Mention(nouns, _after_link(before, groups))


def _ends_clause(word: Word) -> bool:
    return word.kind in ENDS_CLAUSE and word.text not in _RELATIVES


def _label(before: list[Word]) -> list[Word]:
    """The words that only introduce it: "the internal host", "a user named", "the server at"."""
    start = len(before)
    if start > 2 and before[-1].text in ("at", "named", "called") and _is_noun(before[-2]):
        start -= 1
    head = start
    while start and (_is_noun(before[start - 1]) or before[start - 1].text == "s"):
        start -= 1
    if start and before[start - 1].text in ("the", "a", "an", "its"):
        return before[start - 1 :]
    return before[max(start, head - 1) if start else 0 :] if start < head and head == len(before) else []


def _is_noun(word: Word) -> bool:
    is_verb = is_past(word) or word.text.endswith("ing") or word.text in _COPULAS or word.text in _PRESENT
    return word.kind == "content" and not is_verb and " in" not in word.text


def _as_subject(nouns: list[Word], after: list[Word], groups: Groups) -> Mention:
    """As in "x deleted it", "x was banned" and "x is the one who asked"."""
    after = after[: next((at for at, word in enumerate(after) if _ends_clause(word)), len(after))]
    if len(after) > 2 and after[0].text in ("is", "was") and after[1].text == "the":
        described = _described(after[1:], groups)
        return Mention(described.nouns, described.ends, is_defined=True)
    at = next((at for at, w in enumerate(after) if w.kind != "auxiliary" and not w.text.endswith("ly")), len(after))
    if at == len(after) or not is_past(verb := after[at]):
        return Mention(nouns, set())
    if any(word.text in _BEING for word in after[:at]):
        return Mention(nouns, _undergoes(verb, groups))
    return Mention(nouns, _does(verb, groups) if after[at + 1 :] else set())


def _described(phrase: list[Word], groups: Groups) -> Mention:
    """A noun phrase, such as "the deleted key", "the host being probed" or "the user who asked"."""
    if phrase[0].text in ("it", "this", "they") or any(word.kind == "negator" for word in phrase):
        return Mention([], set())
    nouns: list[Word] = []
    ends: set[int] = set()
    for at, word in enumerate(phrase):
        is_modifier = not nouns or (at + 1 < len(phrase) and _is_noun(phrase[at + 1]) and phrase[at - 1].text == "s")
        if word.kind == "content" and is_modifier and not _is_noun(word) and at + 1 < len(phrase):
            is_deed = word.concept in groups.issuing or word.concept in groups.serving or phrase[at + 1].text == "user"
            ends = _undergoes(word, groups) if is_past(word) else _does(word, groups) if is_deed else set()
        elif _is_noun(word):
            if not word.text.endswith("ly") and word.text != "one":
                nouns.append(word)
        elif word.kind != "filler" or word.text == "that" or (nouns and word.text in _OPENERS):
            return Mention(nouns, _by_clause(phrase[at:], groups) or ends)
    return Mention(nouns, ends)


def _by_clause(words: list[Word], groups: Groups) -> set[int]:
    """What follows the noun: "that was probed", "doing the probing", "under attack"."""
    texts = [word.text for word in words]
    if texts[:2] == ["under", "attack"]:
        return {END}
    if texts[0] == "behind" and not {"proxy", "nat", "firewall", "gateway", "balancer"}.isdisjoint(texts):
        return set()
    if texts[0] in ("behind", "responsible", "doing") or texts[1:3] == ["did", "the"]:
        return {START}
    if texts[0] == "whose":  # "the user whose key was revoked"
        return _undergoes(words[-1], groups) if is_past(words[-1]) else set()
    rest = [word for word in words[texts[0] in _RELATIVES :] if not word.text.endswith("ly")]
    at = next((at for at, word in enumerate(rest) if word.kind != "auxiliary"), len(rest))
    if at == len(rest) or rest[at].kind != "content":
        return set()
    verb = rest[at]
    if not is_past(verb):
        return _does(verb, groups) if verb.text.endswith("ing") else set()
    is_active = texts[0] in _RELATIVES and not any(word.text in _BEING for word in rest[:at])
    return _does(verb, groups) if is_active else set() if "from" in texts or "by" in texts else _undergoes(verb, groups)


def _after_link(before: list[Word], groups: Groups) -> set[int]:
    """The value follows a preposition, or is a verb's object."""
    link = before[-1].text
    said = {word.concept for word in before if word.kind == "content"}
    verbs = [word for word in before if word.kind == "content" and not _is_noun(word)]
    if link == "from":
        is_fetched = any(verb.concept in groups.fetching for verb in verbs) or not said.isdisjoint(groups.answering)
        return {START} if not is_fetched and not said.isdisjoint(groups.issuing) else set()
    if link == "by":
        return _does(verbs[-1], groups) if verbs else set()
    if link in ("to", "into", "against", "towards"):
        is_reply = not said.isdisjoint(groups.answering)
        return {END} if verbs and verbs[-1].concept in groups.directing and not is_reply else set()
    if link in ("at", "on", "of"):
        return {END} if verbs and verbs[-1].concept in _LANDING else set()
    return {END} if verbs and before[-1] is verbs[-1] and verbs[-1].concept in groups.reaching else set()


def _does(verb: Word, groups: Groups) -> set[int]:
    if verb.concept in groups.serving:
        return {END}
    return set() if verb.concept in groups.endless or verb.concept in groups.getting else {START}


def _undergoes(verb: Word, groups: Groups) -> set[int]:
    return {END} if verb.concept in groups.undergone or verb.concept in groups.reaching else set()
