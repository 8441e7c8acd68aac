"""The sentence says the opposite of its citation: "MFA was used", citing `mfaUsed` false."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.lexicon import Lexicon, Word
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.names import Name
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.presence import Presence, presence, truth
from claimledger.validators.screen.cited import Cited

_LACKING: Final = GRAMMAR["lacking"]
_PLAINLY_OFF: Final = frozenset({"false", "off", "absent", "missing", "skipped", "unset"})
_QUALITIES: Final = ("ed", "ive", "ant", "ent", "ble", "ous", "ic", "al")
OPPOSITE: Final = "says the opposite"


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    lexicon, value = context.lexicon, cited.value
    flag = truth(value)
    if flag is None and value in (0, 1, "0", "1") and _is_flag_name(cited):
        flag = value in (1, "1")
    if flag is not None:
        return OPPOSITE if _against_flag(sentence, cited, flag != cited.name.negative, lexicon) else None
    if presence(value) is not Presence.SOMETHING:
        is_amount = type(value) is not int or not cited.name.concepts.isdisjoint(lexicon.counting)
        return (
            "says that there is something"
            if is_amount and value != "0" and _asserts_thing(sentence, cited, lexicon)
            else None
        )
    return None


def _is_flag_name(cited: Cited) -> bool:
    key = cited.place.trail[-1]
    return (
        type(key) is str
        and key.lower().startswith(("is", "has"))
        and len(cited.name.words) < 4
        and not key.lower().startswith(("iss", "iso", "isp", "hash"))
    )


def stances(sentence: Sentence, word: Word, holds: bool) -> set[bool]:
    """For each mention of the word's state or its opposite, whether that agrees with `holds`."""
    found = set()
    for at, other in enumerate(sentence.words):
        if not other.states and other.concept != word.concept:
            continue
        if other.concept == word.concept:
            same = True
        elif shared := word.states.keys() & other.states.keys():
            same = all(word.states[line] == other.states[line] for line in shared)
        else:
            continue
        agrees = (same != sentence.negated[at]) == holds
        if agrees or not sentence.is_hedged(at):
            found.add(agrees)
    return found


def _against_flag(sentence: Sentence, cited: Cited, holds: bool, lexicon: Lexicon) -> bool:
    texts = {word.text for word in sentence.words}
    if ("true" in texts) != ("false" in texts) and "positive" not in sentence.text and "negator" not in sentence.kinds:
        return ("true" in texts) != (holds != cited.name.negative)
    words = [word for word in cited.name.words if word.concept in cited.name.core and word.kind == "content"]
    states = [word for word in words if word.states]
    # A noun such as "MFA" or "login" is the state only when nothing else in the name is.
    states = [word for word in states if word.concept not in lexicon.event] or (states if len(words) == 1 else [])
    subject = [word for word in words if word not in states[-1:]]
    if states:
        state = states[-1]
        opinions = stances(sentence, state, holds)
        if opinions and not (state.concept in sentence.concepts and _is_switched_off(sentence, state, lexicon)):
            return opinions == {False} and not (
                _mentions_negated(sentence, subject) and state.concept not in sentence.concepts and not holds
            )
        if state.concept in lexicon.off:
            holds = not holds
        elif not opinions and state.concept not in lexicon.switch and state.concept not in lexicon.permitting:
            return False
        subject = words if opinions else subject
    specific = [
        word for word in subject if word.concept not in lexicon.general and word.concept not in lexicon.switch
    ] or subject
    if not specific:
        return False
    if not all(word.concept in sentence.concepts for word in specific):
        # The quality alone will do: "encrypted" for `storageEncrypted`.
        qualities = [
            word for word in specific[-1:] if word.text.endswith(_QUALITIES) and word.concept in sentence.concepts
        ]
        if not qualities or any(
            word.states or word.roles or word.concept in lexicon.modifier for word in specific[:-1]
        ):
            return False
        specific = qualities
    wanted = {word.concept for word in specific}
    places = [at for at, word in enumerate(sentence.words) if word.concept in wanted and not sentence.is_hedged(at)]
    if not places:
        return False
    if holds:
        last = [at for at in places if sentence.words[at].concept == specific[-1].concept]
        return bool(last) and all(_is_denied(sentence, at, lexicon) for at in last)
    return not any(_has_doubt(sentence, at, lexicon) for at in places)


def _mentions_negated(sentence: Sentence, words: list[Word]) -> bool:
    wanted = {word.concept for word in words}
    return any(flag and word.concept in wanted for word, flag in zip(sentence.words, sentence.negated, strict=True))


def _is_switched_off(sentence: Sentence, state: Word, lexicon: Lexicon) -> bool:
    """In "public access is disabled", the state is the subject of another."""
    if state.concept in lexicon.off or state.concept in lexicon.switch:
        return False
    at = next(at for at, word in enumerate(sentence.words) if word.concept == state.concept)
    rest = [sentence.words[i] for i in sentence.clause(at) if i != at]
    return not sentence.negated[at] and any(
        w.text in _PLAINLY_OFF
        or w.text in ("not", "never")
        or w.concept in lexicon.off
        or w.concept in lexicon.stopping
        for w in rest
        if w.concept != state.concept and not (w.states.keys() & state.states.keys())
    )


def _is_denied(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    """Plainly negated: "no MFA", "MFA was not used", "MFA was off". Not "MFA did not stop it"."""
    words, span = sentence.words, sentence.clause(at)
    if sentence.negated[at]:
        before = words[span.start : at]
        negators = [i for i, word in enumerate(before) if word.kind == "negator"]
        if not negators:
            return True
        between = [
            word for word in before[negators[-1] + 1 :] if word.kind == "content" and not _is_light(word, lexicon)
        ]
        turned = any(
            word.concept in lexicon.off or word.concept in lexicon.stopping for word in words[span.start : span.stop]
        )
        return len(negators) == 1 and len(between) <= 2 and not turned
    after = [word for word in words[at + 1 : span.stop] if word.kind in ("content", "negator")]
    for position, word in enumerate(after[:4]):
        if word.text in ("not", "never"):
            return all(_is_light(verb, lexicon) for verb in after[position + 1 : position + 2])
        if word.text in _PLAINLY_OFF or word.concept in lexicon.off or word.concept == "turn off":
            return True
    return False


def _is_light(word: Word, lexicon: Lexicon) -> bool:
    return word.concept in lexicon.light or word.concept in lexicon.switch or word.concept in lexicon.general


def _has_doubt(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    """Whether anything in a word's clause could make it a "no"."""
    if sentence.negated[at]:
        return True
    span = sentence.clause(at)
    for word in sentence.words[max(0, span.start - 1) : span.stop]:
        if word.kind in ("negator", "quotation") or word.negative or word.hedges or word.text in _LACKING:
            return True
        if word.text in ("before", "until") or (1 in word.states.values() and word is not sentence.words[at]):
            return True
    return False


def _asserts_thing(sentence: Sentence, cited: Cited, lexicon: Lexicon) -> bool:
    """ "The message had attachments", citing an empty list."""
    core = cited.name.core
    if not core or not core <= sentence.concepts or core <= lexicon.general or sentence.kinds & {"negator", "number"}:
        return False
    if (
        type(cited.value) is str
        and cited.value
        and not Name(cited.value, lexicon).concepts.isdisjoint(sentence.concepts)
    ):
        return False
    doubts = (
        word.negative
        or word.hedges
        or word.text in _LACKING
        or (1 in word.states.values() and word.concept not in core)
        for word in sentence.words
    )
    return not any(doubts)
