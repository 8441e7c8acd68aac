"""The sentence names another state than the cited value: "was allowed", citing `BLOCK` or status 403."""

import re
from functools import lru_cache
from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.stance import has_doubt, is_denied, stances
from claimledger.validators.english.voice import is_past
from claimledger.validators.english.words import NEGATION, STATE, Word
from claimledger.validators.json_text import embedded
from claimledger.validators.record.presence import all_switched_off, truth
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.implied import implied_state, wrong_level
from claimledger.validators.screen.plain_flags import may_say_no
from claimledger.validators.screen.polarity import OPPOSITE

_LONGEST: Final = 400
_JOINT: Final = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_/:=\"{}\[\]<>]|\.(?=\w)")
_NON: Final = re.compile(r"\bnon ", re.IGNORECASE)
_GLUED_NO: Final = re.compile(r"\ANO(?=ERROR|MATCH|DATA)")
_ORIGINS: Final = frozenset({"come", "make", "perform", "originate"})
_FAMILY: Final = re.compile(r"\b[1-5]xx\b")


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    lexicon = context.lexicon
    if cited.kind == "number" and (family := _FAMILY.search(sentence.lowered)) and not sentence.marks & NEGATION:
        code = str(cited.value)
        return f'says "{family[0]}"' if len(code) == 3 and f"{code[0]}xx" not in sentence.lowered else None
    if not sentence.marks & (NEGATION | STATE):
        return None
    if sentence.marks & NEGATION:
        if cited.kind == "text" and all_switched_off(cited.quote or cited.value):
            return None
        if _denies_value(sentence, cited):
            return OPPOSITE
    elif cited.kind == "text" and not cited.quote and cited.value.lower() in sentence.lowered:
        return None
    if implied := implied_state(sentence, cited):
        state = lexicon.word(implied)
        return OPPOSITE if stances(sentence, state, not state.negative) == {False} else None
    if level := wrong_level(sentence, cited):
        return f'says "{level}"'
    recorded = _read_cited(cited, lexicon)
    if recorded is None:
        return None
    if _repeats(sentence, recorded) or recorded.texts[:1] == ["unknown"]:
        return None
    if (missing := _missing_thing(recorded)) is not None:
        is_doubted = any(has_doubt(sentence, at) for at in sentence.positions(missing))
        return OPPOSITE if missing <= sentence.concepts and not is_doubted else None
    agrees = opinion(sentence, recorded, cited.concepts)
    if agrees is False or (agrees is None and _ignores_refusal(sentence, recorded)):
        return OPPOSITE
    other = _alternative(sentence, recorded, cited)
    return f'says "{other.text}"' if other else None


def _ignores_refusal(sentence: Sentence, recorded: Sentence) -> bool:
    """The value is "failed" or "disabled" and no more, and the sentence tells of something done, with no "no" in it."""
    if [word.concept for word in recorded.words] not in (["fail"], ["disable"]) or recorded.negated[0]:
        return False
    words, groups = sentence.words, sentence.lexicon.groups
    is_told = "now" in sentence.concepts or any(is_past(w) and w.concept not in groups.recording for w in words)
    is_adverse = any(1 in word.states.values() and word.concept not in groups.changing for word in words)
    says_no = sentence.marks & NEGATION or is_adverse or any(may_say_no(w, recorded.words, groups) for w in words)
    return is_told and not says_no


def _repeats(sentence: Sentence, recorded: Sentence) -> bool:
    """Both say "no" of the same thing, or the sentence has the text's words as they stand."""
    if " ".join(recorded.texts) in sentence.lowered and not (sentence.marks ^ recorded.marks) & NEGATION:
        return True
    shared = [word for word in recorded.words if word.kind == "content" and word.concept in sentence.concepts]
    is_same = len(shared) > 1 or (bool(shared) and "fail" in sentence.concepts)
    return is_same and _says_no_once(sentence) and _says_no_once(recorded)


def _says_no_once(sentence: Sentence) -> bool:
    """By a negation, or by "failed" or "disabled", but not by both."""
    return bool(sentence.marks & NEGATION) == sentence.concepts.isdisjoint({"fail", "disable"})


def _missing_thing(recorded: Sentence) -> set[str] | None:
    """What a text such as "Host header not found" says is not there: the last two words before the "not"."""
    if len(recorded.words) < 3 or recorded.texts[-2:] not in (["not", "found"], ["not", "present"], ["not", "set"]):
        return None
    return {word.concept for word in recorded.words[-4:-2]}


def _denies_value(sentence: Sentence, cited: Cited) -> bool:
    """As in "the user is not ana@example.com", citing that very address."""
    if cited.quote or type(cited.value) not in (str, int) or not (text := str(cited.value).lower().strip()):
        return False
    if len(text) > _LONGEST or sentence.lowered.count(text) != 1 or truth(text) is not None:
        return False
    span = sentence.find(text)
    if not span or sentence.is_hedged(span.start):
        return False
    lead = [word for word in sentence.words[sentence.clause(span.start).start : span.start] if word.kind != "filler"]
    while lead and (lead[-1].text in ("from", "by", "in", "named", "called") or lead[-1].concept in _ORIGINS):
        lead.pop()
    return [word.text for word in lead[-1:]] in (["not"], ["never"]) and span.stop == sentence.clause(span.start).stop


def read_text(text: str, lexicon: Lexicon) -> Sentence:
    """A recorded text as words, `NOT_APPLIED` and `notApplied` too."""
    return _read_code(text, lexicon) if len(text) < 50 and text.isidentifier() else _read(text, lexicon)


def _read(text: str, lexicon: Lexicon) -> Sentence:
    return Sentence(_NON.sub("non-", _JOINT.sub(" ", _GLUED_NO.sub("NO ", text))).strip() or "-", lexicon)


_read_code: Final = lru_cache(maxsize=20_000)(_read)
"""One-word codes recur from record to record, so each is read once."""


def _read_cited(cited: Cited, lexicon: Lexicon) -> Sentence | None:
    """A quote is read with the negation that comes just before it."""
    text: Any = cited.quote or cited.value
    if type(text) is list and len(text) == 1:
        text = text[0]
    if type(text) is not str or not 0 < len(text) <= _LONGEST or truth(text) is not None:
        return None
    if " " not in text and ("@" in text or text[0].isdigit()):
        return None
    if ("false" in text or "null" in text or '":0' in text) and (cited.quote or embedded(text)):
        return None  # its keys are not statements
    if cited.quote and type(cited.value) is str and (at := cited.value.find(text)) > 0:
        lead = cited.value[max(0, at - 12) : at].lower().split()[-1:]
        text = f"not {text}" if lead in (["not"], ["never"], ["no"]) else text
    return read_text(text, lexicon)


def opinion(sentence: Sentence, recorded: Sentence, field_words: frozenset[str]) -> bool | None:
    """True if the sentence agrees with a state in the recorded text, False if it only disagrees, else None."""
    lexicon = sentence.lexicon
    pairs = zip(recorded.words, recorded.negated, strict=True)
    content = [(word, not negated) for word, negated in pairs if word.kind == "content"]
    events = lexicon.groups.event  # mere subjects, unless the text says that they happened
    states = [
        (word, holds)
        for word, holds in content
        if word.states and (word.concept not in events or word.text.endswith("ed") or not holds)
    ]
    if not states and len(content) <= 2:
        states = [(word, holds) for word, holds in content if word.states]
    # In a short text the last state that is no noun is what is said, and the others are what it is said of.
    said = [state for state in states if not state[0].text.endswith(("ion", "ance"))] or states
    if len(states) > 1 and len(content) <= 7 and (last := stances(sentence, *said[-1])):
        return True in last
    found = {agrees for word, holds in states for agrees in stances(sentence, word, holds)}
    if found:
        return True in found
    denied = [word for word, holds in content if not holds]
    if 0 < len(denied) <= 2:  # what the text itself denies, as in `endpoint_is_not_trusted`
        places = [at for at, word in enumerate(sentence.words) if word.concept == denied[0].concept]
        return any(has_doubt(sentence, at) for at in places) if places else None
    wanted = {word.concept for word, _ in content} - field_words
    if 0 < len(content) <= 2 and wanted and wanted <= sentence.concepts:
        return not all(is_denied(sentence, at, lexicon) for at, w in enumerate(sentence.words) if w.concept in wanted)
    if 0 < len(content) <= 6 and not denied:  # "was not triggered", citing `canary_token_triggered`
        verbs = [at for at, w in enumerate(sentence.words) if w.concept in wanted and w.text.endswith("ed")]
        if verbs and all(
            at and sentence.words[at - 1].text == "not" and at + 1 == sentence.clause(at).stop for at in verbs
        ):
            return False
    return None


def _alternative(sentence: Sentence, recorded: Sentence, cited: Cited) -> Word | None:
    """A word of the sentence that rules out one of the value's, when the sentence does not use that one too."""
    held = {side for at, w in enumerate(recorded.words) if not recorded.negated[at] for side in w.alternatives.items()}
    lines = {line for line, _ in held}
    other = None
    for at, word in enumerate(sentence.words if lines else ()):
        if lines.isdisjoint(word.alternatives):
            continue
        if not held.isdisjoint(word.alternatives.items()):
            return None
        if not sentence.negated[at] and not sentence.is_hedged(at) and word.concept not in cited.concepts:
            other = word
    return other
