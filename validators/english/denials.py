"""The denials in a sentence: what each says is absent, and whether it speaks of the world or of the record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from claimledger.validators.english.lexicon import Lexicon, Word
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.sentences import Sentence

_ABSENCE: Final = GRAMMAR["absence"]
_NOT: Final = frozenset({"not", "never", "no longer", "nor"})
_NOBODY: Final = frozenset({"nobody", "nothing", "no one"})
_ABSENT: Final = frozenset({"absent", "missing"})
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
    at: int


def denials_in(sentence: Sentence, lexicon: Lexicon) -> Iterator[Denial]:
    words = sentence.words
    for at, word in enumerate(words):
        text = word.text
        if text in _ABSENCE or text in _NOT:
            if not (text == "nor" and "neither" in [w.text for w in words[max(0, at - 12) : at]]):
                yield from _read(sentence, at, lexicon)
        elif text in _ABSENT and at and words[at - 1].kind == "auxiliary" and not sentence.is_hedged(at):
            span = sentence.clause(at)
            clause = words[span.start : span.stop]
            if thing := _content(words[span.start : at]):
                yield Denial(_spell(clause), thing, [], [], {w.concept for w in clause}, True, text == "missing", at)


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
        after = after[:cut]
    subject = _content(before)
    clause = {word.concept for word in before + after if word.kind in _NOUN_KINDS}
    of_record = _is_about_record(subject, after, lexicon)
    absolute = negator in _ABSENCE

    if negator in _NOT or negator in _NOBODY:
        if any(word.text in _OPEN_QUESTION for word in after):
            return
        verb = next((i for i, word in enumerate(after) if word.kind == "content" or word.text in _HAVING), None)
        any_at = next((i for i, word in enumerate(after) if word.text == "any"), None)
        if verb is not None and any_at is not None and after[any_at + 1 :]:
            rest, after, absolute = _content(after[:any_at]), after[any_at + 1 :], True
        elif verb is not None and _takes_object(after, verb, lexicon):
            rest, after = [], after[verb + 1 :]
            absolute = absolute or not of_record or after[0].text in ("a", "an")
        else:
            predicate = _content(after)
            if predicate and subject and not _meaningful(predicate, lexicon):  # "MFA was not used"
                yield Denial(text, subject, [], [], clause, absolute, of_record, at)
            elif predicate:
                yield Denial(text, [], _meaningful(predicate, lexicon), subject, clause, absolute, of_record, at)
            return
    else:
        rest = []
    things, tail, traced = _noun_phrases(after, lexicon)
    predicate = _meaningful(rest + _content(tail), lexicon)
    for thing in things:
        yield Denial(text, thing, predicate, subject, clause, absolute, of_record or traced, at)
    if not things and absolute:
        yield Denial(text, [], predicate, subject, clause, absolute, of_record or traced, at)


def _takes_object(after: list[Word], verb: int, lexicon: Lexicon) -> bool:
    """ "Does not have a password", "did not name the vendor"."""
    word = after[verb]
    light = word.text in _HAVING or word.concept in lexicon.light or word.concept in lexicon.recording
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
        elif word.kind == "preposition" and all(w.concept in lexicon.trace for w in thing[-1:]) and word.text != "in":
            traced = traced or bool(thing)
            thing.clear()
        elif word.kind in ("filler", "idiom") and not thing:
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
    if word.text.endswith("ed") or word.text in ("present", "found", "seen", "shown", "given", "available", "set"):
        return last
    return word.text in ("appears", "appear", "exists", "exist", "took", "came", "went", "shows", "indicates")


def _is_about_record(subject: list[Word], after: list[Word], lexicon: Lexicon) -> bool:
    previous = ""
    for word in after:
        if word.concept in lexicon.recording and word.kind == "content":
            is_noun = previous in ("a", "an", "any") or (
                word.text in ("list", "log", "report", "note", "state") and previous
            )
            if not is_noun and not word.text.endswith(
                ("notes", "lists", "logs", "documents", "reports", "ion", "ions")
            ):
                return True
        previous = word.text
    if any(word.concept in lexicon.recording for word in subject[-1:]):
        return True
    said = {word.text for word in after}
    if "here" in said or ("in" in said and after[-1].concept in lexicon.document):
        return True
    return any(word.text in ("record", "event", "log", "entry", "field", "data") for word in subject[:2])


def _content(words: list[Word]) -> list[Word]:
    return [word for word in words if word.kind in _NOUN_KINDS]


def _meaningful(words: list[Word], lexicon: Lexicon) -> list[Word]:
    return [word for word in words if word.concept not in lexicon.light and word.concept not in lexicon.recording]


def _spell(words: list[Word]) -> str:
    return " ".join("…" if word.kind == "quotation" else word.text for word in words[:20]).replace(" ,", ",")
