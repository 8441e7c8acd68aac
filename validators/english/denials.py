"""The denials in a sentence: what each says is absent, and whether it speaks of the world or of the record."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from claimledger.validators.english.lexicon import Lexicon, Word
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.sentences import Sentence

_ABSENCE: Final = GRAMMAR["absence"]
_NOT: Final = frozenset({"not", "never", "no longer", "nor"})
_NOBODY: Final = frozenset({"nobody", "nothing", "no one"})
_ABSENT: Final = frozenset({"absent", "missing"})
_UNKNOWN: Final = frozenset({"unknown", "unavailable", "unidentified", "unspecified", "unrecorded"})
_EVER: Final = frozenset({"anyone", "anybody", "anything", "ever", "even once", "at all"})
_THERE: Final = frozenset(
    {"present", "found", "included", "named", "mentioned", "seen", "detected", "attached", "used"}
)
_HAVING: Final = frozenset({"have", "has", "had", "contain", "contains", "include", "includes", "carry", "involve"})
_OPEN_QUESTION: Final = frozenset({"whether", "if", "who", "what", "why", "how", "where", "when", "which", "whose"})
_COMPARING: Final = frozenset({"more", "less", "fewer", "greater", "higher", "lower", "larger", "later", "earlier"})
_NOUN_KINDS: Final = frozenset({"content", "identifier", "number", "quotation"})


@dataclass(slots=True)
class Denial:
    text: str
    thing: list[Word]
    """The noun phrase. Empty for "was not encrypted" and "nobody logged in"."""
    predicate: list[Word]
    """What else is said of it, without light verbs: `deleted` in "no files were deleted"."""
    subject: list[Word]
    """The words before the negator in its clause."""
    clause: set[str]
    absolute: bool
    """It says that something is absent or never happened, not merely that something is not so."""
    of_record: bool
    """It says only that nothing was recorded."""
    verbs: set[str] = field(default_factory=set)
    """The light verbs that it negates."""


def denials_in(sentence: Sentence, lexicon: Lexicon) -> Iterator[Denial]:
    words = sentence.words
    for at, word in enumerate(words):
        text = word.text
        if text == "none" and at > 1 and words[at - 1].text == ";" and sentence.clause(at).stop == at + 1:
            if thing := _content(words[sentence.clause(at - 2).start : at - 1]):  # "Attachments: none"
                yield Denial(f"{_spell(thing)}: none", thing, [], [], {w.concept for w in thing}, True, False)
        elif text in _ABSENCE or text in _NOT:
            if not (text == "nor" and "neither" in [w.text for w in words[max(0, at - 12) : at]]):
                yield from _read(sentence, at, lexicon)
        elif text in _ABSENT | _UNKNOWN and at and words[at - 1].kind == "auxiliary" and not sentence.is_hedged(at):
            span = sentence.clause(at)
            clause = words[span.start : span.stop]
            if thing := _content(_head(words[span.start : at])):
                concepts = {word.concept for word in clause}
                yield Denial(_spell(clause), thing, [], [], concepts, text in _ABSENT, text != "absent")


def _read(sentence: Sentence, at: int, lexicon: Lexicon) -> Iterator[Denial]:
    words, negator = sentence.words, sentence.words[at].text
    span = sentence.clause(at)
    before, after = words[span.start : at], words[at + 1 : span.stop]
    if not after or sentence.is_hedged(at) or (after[0].text in _COMPARING and "than" in [w.text for w in after[:2]]):
        return
    if negator == "zero" and (after[0].kind != "content" or after[0].text in ("trust", "day")):
        return
    text = _spell([words[at], *after] if negator in _ABSENCE and negator != "never" else [*before, words[at], *after])
    if cut := next((i for i, word in enumerate(after) if word.kind == "negator" and word.text != "nor"), 0):
        if after[cut].text == "other than":
            return
        after = after[:cut]
    if span.stop < len(words) and words[span.stop].text == "except":
        return
    subject = _content(before)
    clause = {word.concept for word in before + after if word.kind in _NOUN_KINDS}
    of_record = _is_about_record([] if before and before[-1].text == "that" else subject, after, lexicon)
    if negator == "never" and any(word.concept in ("give", "provid", "supply") for word in after):
        of_record = False
    absolute = negator in _ABSENCE or any(word.text in _EVER for word in after)
    verbs = {word.concept for word in after if word.concept in lexicon.groups.light}

    if negator in _NOT or negator in _NOBODY:
        if any(
            word.text in _OPEN_QUESTION
            for word in [*after, *words[span.stop : span.stop + 1]][:4]
            if word.text != "when"
        ):
            return
        verb = next((i for i, word in enumerate(after) if word.kind == "content" or word.text in _HAVING), None)
        if (
            verb is not None
            and after[verb].text in _HAVING
            and after[verb + 1 : verb + 2]
            and after[verb + 1].text.endswith(("ed", "been"))
        ):
            verb = next((i for i, word in enumerate(after) if word.kind == "content"), None)
        any_at = next((i for i, word in enumerate(after) if word.text == "any"), None)
        if verb is not None and any_at is not None and after[any_at + 1 :]:
            rest, after, absolute = _content(after[:any_at]), after[any_at + 1 :], True
        elif verb is not None and _takes_object(after, verb, lexicon):
            rest, after = [], after[verb + 1 :]
            absolute = absolute or not of_record or after[0].text in ("a", "an")
        else:
            predicate = _content(_without_setting(after, of_record))
            if predicate and subject and not _meaningful(predicate, lexicon):  # "MFA was not used"
                absolute = absolute or predicate[0].text in _THERE
                yield Denial(text, _content(_head(before)), [], [], clause, absolute, of_record, verbs)
            elif predicate and negator in _NOBODY and not _meaningful(predicate, lexicon) and not of_record:
                yield Denial(text, predicate, [], [], clause, absolute, of_record, verbs)  # "nothing was attached"
            elif predicate:
                yield Denial(text, [], _meaningful(predicate, lexicon), subject, clause, absolute, of_record, verbs)
            return
    else:
        rest = []
    things, tail, traced = _noun_phrases(after, lexicon)
    predicate = _meaningful(rest + _content(_without_setting(tail, of_record or traced)), lexicon)
    for thing in things:
        yield Denial(text, thing, predicate, subject, clause, absolute, of_record or traced, verbs)
    if not things and [word.text for word in tail[1:2]] in (["a"], ["an"]):  # "none of them is an admin role"
        yield Denial(text, predicate, [], subject, clause, absolute, of_record, verbs)
    elif not things and absolute:
        yield Denial(text, [], predicate, subject, clause, absolute, of_record or traced, verbs)


def _head(words: list[Word]) -> list[Word]:
    """ "The address" of "the address of the request"."""
    return next((words[:at] for at, word in enumerate(words) if at and word.kind == "preposition"), words)


def _without_setting(words: list[Word], of_record: bool) -> list[Word]:
    """Drop "with the login" or "in this row", which point at the event and do not narrow the denial."""
    for at, word in enumerate(words[:-1]):
        following = words[at + 1]
        if word.text in ("with", "on", "in", "for", "of") and following.text in (
            "the",
            "this",
            "these",
            "that",
            "it",
            "its",
        ):
            return words[:at]
        if word.text == "to" and of_record and following.kind == "content":
            return words[:at]
    return words


def _takes_object(after: list[Word], verb: int, lexicon: Lexicon) -> bool:
    """ "Does not have a password", "did not name the vendor"."""
    word = after[verb]
    light = word.text in _HAVING or word.concept in lexicon.groups.light or word.concept in lexicon.groups.recording
    following = after[verb + 1 : verb + 2]
    return (
        light and bool(following) and following[0].kind in ("content", "filler") and bool(_content(after[verb + 1 :]))
    )


def _noun_phrases(words: list[Word], lexicon: Lexicon) -> tuple[list[list[Word]], list[Word], bool]:
    """The phrases of "a, b or c", what follows them, and whether they came after "sign of" or the like."""
    things: list[list[Word]] = [[]]
    traced = False
    for at, word in enumerate(words):
        thing = things[-1]
        if word.text in ("or", "nor", ","):
            things.append([])
        elif (
            word.kind == "preposition"
            and all(w.concept in lexicon.groups.trace for w in thing[-1:])
            and word.text != "in"
        ):
            traced = traced or bool(thing)
            thing.clear()
        elif not thing and (word.kind in ("filler", "idiom") or word.text in ("using", "having", "involving")):
            continue
        elif word.kind in _NOUN_KINDS and not (thing and _is_verb(words, at, lexicon)):
            thing.append(word)
        else:
            return [thing for thing in things if thing], words[at:], traced or _ends_in_trace(things, lexicon)
    return [thing for thing in things if thing], [], traced or _ends_in_trace(things, lexicon)


def _ends_in_trace(things: list[list[Word]], lexicon: Lexicon) -> bool:
    return len(things[-1]) > 1 and things[-1][-1].text in ("information", "details", "info")


def _is_verb(words: list[Word], at: int, lexicon: Lexicon) -> bool:
    word = words[at]
    if at + 1 < len(words) and words[at + 1].kind == "auxiliary":
        return False
    last = at + 1 == len(words) or words[at + 1].kind != "content"
    if word.text.endswith("ing") and (word.concept in lexicon.groups.light or word.concept in lexicon.groups.recording):
        return last
    if word.text.endswith("ed") or word.text in ("present", "found", "seen", "shown", "given", "available", "set"):
        return last
    return word.text in ("appears", "appear", "exists", "exist", "took", "came", "went", "shows", "indicates")


def _is_about_record(subject: list[Word], after: list[Word], lexicon: Lexicon) -> bool:
    previous = ""
    for word in after:
        if (
            word.text in ("given", "provided")
            and word is not after[-1]
            and after[after.index(word) + 1].kind == "content"
        ):
            continue  # "was given access"
        if word.concept in lexicon.groups.recording and word.kind == "content":
            is_noun = previous in ("a", "an", "any") or (
                word.text in ("list", "log", "report", "note", "state") and previous
            )
            if not is_noun and not word.text.endswith(
                ("notes", "lists", "logs", "documents", "reports", "ion", "ions")
            ):
                return True
        previous = word.text
    if any(word.concept in lexicon.groups.recording for word in subject[-1:]):
        return True
    said = {word.text for word in after}
    if "here" in said or ("in" in said and after[-1].concept in lexicon.groups.document):
        return True
    return any(word.text in ("record", "event", "log", "entry", "field", "data") for word in subject[:2])


def _content(words: list[Word]) -> list[Word]:
    return [word for word in words if word.kind in _NOUN_KINDS]


def _meaningful(words: list[Word], lexicon: Lexicon) -> list[Word]:
    return [
        word
        for word in words
        if word.concept not in lexicon.groups.light and word.concept not in lexicon.groups.recording
    ]


def _spell(words: list[Word]) -> str:
    return " ".join("…" if word.kind == "quotation" else word.text for word in words[:20]).replace(" ,", ",")
