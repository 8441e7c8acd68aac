"""The denials in a sentence: what each says is absent, and whether it speaks of the world or of the record."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Final

from claimledger.validators.english.chunks import QUOTED
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.phrases import (
    content,
    head_of,
    is_about_record,
    meaningful,
    noun_phrases,
    without_setting,
)
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import DENYING, Word

_ABSENCE: Final = GRAMMAR["absence"]
_NOT: Final = GRAMMAR["not"]
_NOBODY: Final = frozenset({"nobody", "nothing", "no one"})
_EVER: Final = frozenset({"anyone", "anybody", "anything", "ever", "even once", "at all"})
_HAVING: Final = frozenset({"have", "has", "had"})
_OPEN_QUESTION: Final = frozenset({"whether", "if", "who", "what", "why", "how", "where", "which", "whose"})


@dataclass(slots=True)
class Denial:
    words: list[Word]
    """From the negator on, with the subject when the negator is the verb's."""
    thing: list[Word]
    """The noun phrase. Empty for "was not encrypted" and "nobody logged in"."""
    predicate: list[Word]
    """What else is said of it, without light verbs: `deleted` in "no files were deleted"."""
    clause: set[str]
    absolute: bool
    """It says that something is absent or never happened, not merely that something is not so."""
    of_record: bool
    """It says only that nothing was recorded."""
    setting: set[str] = field(default_factory=set)
    """What it is said of: `backup`, `server` in "no owner for the backup server"."""

    @property
    def is_lifelong(self) -> bool:
        """It speaks of all time, as "has never been used" does, and not of this event."""
        texts = {word.text for word in self.words}
        is_perfect = "never" in texts and not texts.isdisjoint({"has", "have", "been", "before"})
        return is_perfect or not texts.isdisjoint({"ever", "even once"})

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words[:20]]).replace(" ,", ",").replace(QUOTED, "…")


def denials_in(sentence: Sentence) -> list[Denial]:
    found: list[Denial] = []
    for at in sentence.marked(DENYING):
        if not sentence.is_hedged(at):
            text = sentence.words[at].text
            found += _after_negator(sentence, at) if text in _ABSENCE or text in _NOT else _said_absent(sentence, at)
    return found


def _said_absent(sentence: Sentence, at: int) -> list[Denial]:
    """As in "attachments are absent" and "the sender is unknown"."""
    span, text = sentence.clause(at), sentence.words[at].text
    clause = sentence.words[span.start : span.stop]
    thing = content(head_of(sentence.words[span.start : at]))
    if not thing or sentence.words[at - 1].kind != "auxiliary":
        return []
    if sentence.texts[span.start - 1 : span.start] == ["and"] and sentence.texts[at - 1] in ("are", "were"):
        first = content(sentence.words[sentence.clause(max(0, span.start - 2)).start : span.start])[-2:-1]
        thing = [word for word in first if word.name_roles] + thing  # "the previous host and user are blank"
    return [Denial(clause, thing, [], {word.concept for word in clause}, text in GRAMMAR["absent"], text != "absent")]


def _after_negator(sentence: Sentence, at: int) -> list[Denial]:
    words, texts, groups = sentence.words, sentence.texts, sentence.lexicon.groups
    span, negator = sentence.clause(at), texts[at]
    before, after = words[span.start : at], words[at + 1 : span.stop]
    if not after and negator == "none" and at > 1 and texts[at - 1] == ";":  # "Attachments: none"
        thing = content(words[sentence.clause(at - 2).start : at - 1])
        return [Denial([*thing, words[at]], thing, [], {word.concept for word in thing}, True, False)] if thing else []
    if negator == "not" and (asked := _unanswered(sentence, at)):
        return asked
    if not after or _denies_nothing(texts, at, span.stop) or _presumes_things(negator, after):
        return []
    spoken = words[at if negator in _ABSENCE and negator != "never" else span.start : span.stop]
    for position, word in enumerate(after):
        if position and word.kind == "negator" and word.text != "nor":
            after = after[:position]
            break
    of_record = negator.startswith(("omits", "silent")) or is_about_record(before, negator, after, groups)
    absolute = negator in _ABSENCE or not _EVER.isdisjoint(texts[at : span.stop])
    denial = Denial(spoken, [], [], {word.concept for word in content(before + after)}, absolute, of_record)
    if after[0].concept in ("attempt", "effort") and [word.text for word in after[1:2]] == ["to"] and after[2:]:
        denial.predicate = meaningful(content(after[2:]), groups)  # "no attempt to delete backups"
        return [denial]
    if negator in _NOT or negator in _NOBODY:
        return _of_verb(denial, before, negator, after, sentence)
    changes = before[-1:] if negator == "no" and before and before[-1].concept in ("modify", "delete", "create") else []
    return _of_things(denial, changes, after, sentence)


def _unanswered(sentence: Sentence, at: int) -> list[Denial]:
    """The sentence "it does not say which ranges it covered" says that no ranges are recorded."""
    words, lexicon = sentence.words, sentence.lexicon
    if sentence.texts[at + 2 : at + 3] == ["who"] and words[at + 1].concept in lexicon.groups.recording:
        did_it = any(word.concept in ("perform", "make", "do", "act", "carry") for word in words[at + 3 : at + 4])
        return [Denial(words[at : at + 4], [lexicon.word("user")], [], {"user"}, False, True)] if did_it else []
    if sentence.texts[at + 2 : at + 3] not in (["which"], ["what"]):
        return []
    thing = list(
        takewhile(lambda word: word.kind == "content" and not word.text.endswith("ed"), words[at + 3 : at + 6])
    )
    if (
        not thing
        or words[at + 1].concept not in lexicon.groups.recording
        or thing[-1].concept in lexicon.groups.wrapper
    ):
        return []
    return [Denial(words[at : at + 3] + thing, thing, [], {word.concept for word in thing}, False, True)]


def _presumes_things(negator: str, after: list[Word]) -> bool:
    """In "neither it nor the bucket is public" and "it does not show the key being used", the things are there."""
    texts = [word.text for word in after]
    if negator == "neither":
        return texts[0] in ("it", "he", "she", "they", "this", "the") and not {"is", "was"}.isdisjoint(texts)
    return negator == "not" and "being" in texts and "the" in texts[: texts.index("being")]


def _denies_nothing(texts: list[str], at: int, end: int) -> bool:
    """A comparison, an exception, an open question, or the second half of "neither … nor"."""
    negator, rest = texts[at], texts[at + 1 : end + 1]
    if negator == "not" and texts[at - 1 : at] in ([","], ["and"]) and rest[0] in ("a", "an", "the", "as", "from"):
        return True  # "an update, not a deletion" says what it was
    if (negator == "nothing" and rest[0] == "new") or (negator == "lack" and "not" in texts[max(0, at - 3) : at]):
        return True
    if negator == "not" and rest[1:2] == ["lack"]:
        return True  # "not for lack of it"
    if negator in ("never", "none") and texts[at - 1 : at] in (["from"], ["to"]):
        return True  # a setting's value
    if negator == "not" and rest[0] in ("seen", "observed", "previously") and {"before", "previously"} & set(rest):
        return True  # it is new, and so it is there
    if rest[1:2] == ["than"] or "other than" in rest or rest[-1] == "except":
        return True
    if negator in _NOT or negator in _NOBODY:
        return not _OPEN_QUESTION.isdisjoint(rest[:4]) or (
            negator == "nor" and "neither" in texts[max(0, at - 12) : at]
        )
    return negator == "zero" and (rest[0] in ("trust", "day") or rest[0] in GRAMMAR["preposition"])


def _of_verb(denial: Denial, before: list[Word], negator: str, after: list[Word], sentence: Sentence) -> list[Denial]:
    groups = sentence.lexicon.groups
    texts = [word.text for word in after]
    verb = next((at for at in range(len(after)) if after[at].kind == "content" or _is_having(texts, at)), None)
    if verb is not None and "any" in texts[:-1]:  # "did not delete any files"
        denial.absolute, at = True, texts.index("any")
        return _of_things(denial, content(after[:at]), after[at + 1 :], sentence)
    is_light = verb is not None and (texts[verb] in _HAVING or not meaningful([after[verb]], groups))
    rest = after[verb + 1 :] if verb is not None and is_light else []
    if content(rest) and rest[0].kind in ("content", "filler"):  # "does not have a password"
        denial.absolute = denial.absolute or not denial.of_record or rest[0].text in ("a", "an")
        return _of_things(denial, [], rest, sentence)
    said = content(without_setting(after, denial.of_record))
    if not said and not denial.of_record and after[0].text in ("in", "on"):  # "it was not on the office network"
        said = content(after)
    denial.predicate = meaningful(said, groups)
    if said and not denial.predicate:
        if said[0].text == "found" and before and before[0].text in ("a", "an"):
            return []  # "a resource was not found" reports an error
        if subject := content(head_of(before)):  # "MFA was not used"
            owner = content(before[len(head_of(before)) :])  # "the time of the click" is the click time
            is_owned = len(owner) == 1 and subject[-1].concept in groups.wrapper
            denial.thing = owner + subject if is_owned else subject
            denial.absolute = denial.absolute or said[0].text in GRAMMAR["there"]
        elif negator in _NOBODY and not denial.of_record:  # "nothing was attached"
            denial.thing = said
    return [denial] if said else []


def _is_having(texts: list[str], at: int) -> bool:
    return texts[at] in _HAVING and not "".join(texts[at + 1 : at + 2]).endswith(("ed", "been"))


def _of_things(denial: Denial, verbs: list[Word], after: list[Word], sentence: Sentence) -> list[Denial]:
    groups = sentence.lexicon.groups
    things, tail, traced = noun_phrases(after, groups)
    of_record = denial.of_record or traced
    predicate = meaningful(verbs + content(without_setting(tail, of_record)), groups)
    if denial.words[0].text in ("absence of", "lack"):  # the verb is said of the absence
        predicate = []
    if not things and len(tail) > 1 and tail[1].text in ("a", "an"):  # "none of them is an admin role"
        things, predicate = [predicate], []
    if not things and len(tail) > 1 and tail[0].text in _HAVING and tail[1].kind == "content":  # "none had files"
        things, predicate = [content(tail[1:])], []
    if not things and denial.absolute:
        things = [[]]
    first = things[0][0] if len(things) > 1 and len(things[0]) == 2 else None
    if first and first.concept in groups.modifier | {
        "previous",
        "earlier",
        "real",
        "suspicious",
        "malicious",
    }:  # "no new device or IP"
        things[1:] = [[first, *thing] for thing in things[1:]]
    setting = {word.concept for word in content(tail[len(without_setting(tail, of_record)) :][:4])}
    return [
        Denial(denial.words, thing, predicate, denial.clause, denial.absolute, of_record, setting) for thing in things
    ]
