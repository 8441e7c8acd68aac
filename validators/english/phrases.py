"""The parts of a clause that a denial is made of."""

from itertools import pairwise, product
from typing import Final

from claimledger.validators.english.groups import Groups
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.words import Word

_NOUN_KINDS: Final = frozenset({"content", "identifier", "number", "quotation"})
_DEFINITE: Final = frozenset({"the", "this", "these", "that", "it", "its", "either", "them", "him", "her"})
_PARTICIPLES: Final = frozenset({"present", "found", "seen", "shown", "given", "available", "set"})
_ON_RECORD: Final = frozenset({"known", "reported", "documented", "recorded", "listed", "noted", "visible"})
_FINITE: Final = frozenset(
    {"appears", "appear", "exists", "exist", "took", "came", "went", "shows", "indicates"}
    | {"accompanies", "could", "can"}
)
_ALSO_NOUNS: Final = frozenset({"list", "log", "report", "note", "state"})
_NOUN_ENDS: Final = ("notes", "lists", "logs", "documents", "reports", "ion", "ions")
_FASTENED: Final = frozenset({"assigned", "attached", "linked", "tied", "applied"})
_INQUIRING: Final = GRAMMAR["inquiring"]
_EMPHASES: Final = (["of", "any", "kind"], ["of", "any", "sort"], ["in", "any", "form"])
_STANDING: Final = frozenset(product(("is", "are"), ("named", "attached", "included")))
"""In the present tense, these speak of the record."""
_THE_RECORD: Final = frozenset({"record", "event", "log", "entry", "field", "data"})


def content(words: list[Word]) -> list[Word]:
    return [word for word in words if word.kind in _NOUN_KINDS]


def meaningful(words: list[Word], groups: Groups) -> list[Word]:
    return [word for word in words if word.concept not in groups.light and word.concept not in groups.recording]


def head_of(words: list[Word]) -> list[Word]:
    """The first two words of "the address of the request"."""
    for at, word in enumerate(words):
        if at and (word.kind == "preposition" or word.text in ("that", "who", "which")):
            return words[:at]
    return words


def without_setting(words: list[Word], of_record: bool) -> list[Word]:
    """Drop "with the login" or "in this row", which point at the event and do not narrow the denial."""
    for at, word in enumerate(words[:-1]):
        if word.text in ("with", "on", "in", "for", "of", "against") and words[at + 1].text in _DEFINITE:
            return words[:at]
        if word.text == "on" and words[at + 1].text in ("a", "an"):
            return words[:at]
        if word.text == "to" and at and words[at - 1].text in _FASTENED and words[at + 1].text in _DEFINITE:
            return words[:at]
        if word.kind != "content" and (_is_purpose(words[at:]) or [w.text for w in words[at : at + 3]] in _EMPHASES):
            return words[:at]
        if word.text == "to" and of_record and words[at + 1].kind == "content":
            return words[:at]
    return words


def _is_purpose(words: list[Word]) -> bool:
    """What the analyst would have wanted it for: "to pivot on", "for follow-up", "that could be traced"."""
    texts = [word.text for word in words[:4]]
    if texts[0] in ("to", "for"):
        return texts[1] in _INQUIRING
    return texts[0] in ("that", "which") and texts[1] in ("could", "can", "would", "might")


def noun_phrases(words: list[Word], groups: Groups) -> tuple[list[list[Word]], list[Word], bool]:
    """The phrases of "a, b or c", what follows them, and whether they come with "sign of", "details" or the like."""
    things: list[list[Word]] = [[]]
    tail: list[Word] = []
    traced = False
    for at, word in enumerate(words):
        thing = things[-1]
        if word.text in ("or", "nor", ","):
            things.append([])
        elif word.kind == "preposition" and word.text != "in" and (not thing or _is_sign_of(thing, word, groups)):
            traced = traced or bool(thing)
            thing.clear()
        elif word.text == "s" or (
            not thing and (word.kind in ("filler", "idiom") or _is_idle_gerund(words, at, groups))
        ):
            continue
        elif not thing and word.text in _ON_RECORD and at + 1 < len(words) and words[at + 1].kind == "content":
            traced = True
        elif word.kind in _NOUN_KINDS and not (thing and _is_verb(words, at, groups)):
            thing.append(word)
        else:
            tail = words[at:]
            break
    traced = traced or (len(things[-1]) > 1 and things[-1][-1].text in ("information", "details", "info"))
    return [thing for thing in things if thing], tail, traced


def _is_idle_gerund(words: list[Word], at: int, groups: Groups) -> bool:
    """The verb in "without supplying a password" or "without having one"."""
    word = words[at]
    if word.text in ("using", "having", "involving"):
        return True
    has_object = [each.kind for each in words[at + 1 : at + 2]] == ["filler"]
    return (
        word.text.endswith("ing") and has_object and (word.concept in groups.having or not meaningful([word], groups))
    )


def _is_sign_of(thing: list[Word], preposition: Word, groups: Groups) -> bool:
    """In "clear sign of x" the thing is yet to come. In "browser details for x" it has been named."""
    return thing[-1].concept in groups.trace and (len(thing) == 1 or preposition.text not in ("to", "for"))


def _is_verb(words: list[Word], at: int, groups: Groups) -> bool:
    word = words[at]
    following = words[at + 1].kind if at + 1 < len(words) else ""
    if following == "auxiliary":
        return False
    if word.text in ("named", "called", "attached", "assigned", "linked", "associated"):
        return True
    if (
        word.text.endswith("ed")
        or word.text in _PARTICIPLES
        or (word.text.endswith("ing") and not meaningful([word], groups))
    ):
        return following != "content"
    has_object = following == "filler" and words[at + 1].text in ("a", "an", "the", "this", "that", "it")
    return word.text in _FINITE or (has_object and word.text.endswith("s") and words[at - 1].text.endswith("s"))


def is_about_record(before: list[Word], negator: str, after: list[Word], groups: Groups) -> bool:
    """Whether a denial says that nothing was recorded, rather than that nothing happened."""
    for at, word in enumerate(after):
        if word.concept in groups.recording and word.kind == "content" and _reports(after, at, negator):
            return True
    texts = [word.text for word in after]
    is_standing = any(pair in _STANDING for pair in pairwise(texts))
    if is_standing or any(text == "to" and then in _INQUIRING for text, then in pairwise(texts)):
        return True
    if "here" in texts or (not {"in", "associated"}.isdisjoint(texts) and after[-1].concept in groups.document):
        return True
    subject = content(before) if before and before[-1].text != "that" else []
    return bool(subject) and (
        subject[-1].concept in groups.recording
        or subject[-1].text in ("names", "mentions", "cites")
        or any(w.text in _THE_RECORD for w in subject[:2])
    )


def _reports(words: list[Word], at: int, negator: str) -> bool:
    """Not so the nouns in "any list" and "no notes", nor the verb in "was given access"."""
    text = words[at].text
    if text in ("given", "provided", "supplied"):
        is_active = at > 0 and words[at - 1].text in ("has", "have")
        return negator != "never" and not is_active and not (at + 1 < len(words) and words[at + 1].kind == "content")
    is_noun = at > 0 and (words[at - 1].text in ("a", "an", "any") or (text in _ALSO_NOUNS))
    return not is_noun and not text.endswith(_NOUN_ENDS)
