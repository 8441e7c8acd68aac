"""Whether a sentence affirms or denies one of its words."""

import re
from typing import Final

from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import HEDGE, Word

_LACKING: Final = GRAMMAR["lacking"]
_UNABLE: Final = re.compile(r"\A[^,;]{1,60} (?:could not|couldn.t|did not manage to|was not able to) [^,;]{1,40}\Z")
_PUTTING: Final = frozenset({"set", "modify", "move", "send", "switch", "route", "divert", "go", "deliver", "revert"})
_NOT_YET: Final = frozenset({"lose", "await", "wait", "pending", "withhold"})
_WEAK: Final = GRAMMAR["weak_state"]
_PLAINLY_OFF: Final = frozenset({"false", "off", "absent", "missing", "skipped", "unset"})


def stances(sentence: Sentence, word: Word, holds: bool) -> set[bool]:
    """For each mention of the word's state or of its opposite, whether that agrees with `holds`."""
    found = set()
    kin = sentence.lexicon.kin.get(word.concept) or {word.concept}
    if word.concept in ("enable", "disable"):
        kin = kin | {"on"}
    for at in () if kin.isdisjoint(sentence.concepts) else sentence.positions(kin):
        other = sentence.words[at]
        if other.concept == word.concept:
            same = True
        elif other.text == "on" and word.concept in ("enable", "disable") and at + 1 == sentence.clause(at).stop:
            same = word.concept == "enable"
        elif other.states and (shared := word.states.keys() & other.states.keys()):
            same = any(word.states[line] == other.states[line] for line in shared)
        else:
            continue
        is_subject = at + 1 < len(sentence.words) and sentence.words[at + 1].kind == "auxiliary"
        negated = sentence.negated[at] or (is_subject and is_denied(sentence, at, sentence.lexicon))
        lead = sentence.texts[max(0, at - 3) : at]
        if "before" in lead or lead[-2:] == ["yet", "to"] or (other.text.endswith("ing") and lead[-1:] == ["from"]):
            continue  # "stopped before it ran" does not say that it ran
        if other.concept in ("finish", "complete") and sentence.texts[at + 1 : at + 2] == ["with"]:
            continue  # what it finished with is the outcome
        negated = negated or (
            "in" not in lead and any(w.concept in _NOT_YET for w in sentence.words[max(0, at - 3) : at])
        )
        negated = negated or lead[-2:] in (["out", "of"], ["outside", "the"])
        negated = negated or (not same and sentence.texts[at + 1 : at + 2] == ["nothing"])
        agrees = (same != negated) == holds
        if not agrees and not same and other.concept in _WEAK and not _is_said(sentence, at):
            continue
        if agrees or not (sentence.is_hedged(at) or _is_aim(sentence, at)):
            found.add(agrees)
    if not found and word.concept == "success" and _UNABLE.search(sentence.lowered):
        found.add(not holds)
    return found


def _is_said(sentence: Sentence, at: int) -> bool:
    """Whether a word is said of something ("was blocked", "it failed") and does not merely name it ("new role")."""
    words = sentence.words
    following = words[at + 1].kind if at + 1 < len(words) else "punctuation"
    is_verb = words[at].text.endswith(("ed", "ly")) or words[at].text == "let"
    return is_verb or (following != "content" and any(word.kind == "auxiliary" for word in words[max(0, at - 3) : at]))


def _is_aim(sentence: Sentence, at: int) -> bool:
    """Both "tried to enable" and "a request to allow" say nothing of the outcome."""
    return at > 1 and sentence.words[at - 1].text == "to" and sentence.words[at - 2].concept not in _PUTTING


def is_switched_off(sentence: Sentence, state: Word, lexicon: Lexicon) -> bool:
    """In "public access is disabled", the state is the subject of another."""
    groups = lexicon.groups
    if state.concept in groups.off or state.concept in groups.switch:
        return False
    at = next(at for at, word in enumerate(sentence.words) if word.concept == state.concept)
    others = [sentence.words[i] for i in sentence.clause(at)]
    return not sentence.negated[at] and any(
        word.text in ("not", "never") or _turns_off(word, lexicon)
        for word in others
        if word.concept != state.concept and word.states.keys().isdisjoint(state.states)
    )


def is_denied(sentence: Sentence, at: int, lexicon: Lexicon) -> bool:
    """Plainly negated: "no MFA", "MFA was not used", "MFA was off". Not "MFA did not stop it"."""
    words, span = sentence.words, sentence.clause(at)
    if sentence.negated[at]:
        before = words[span.start : at]
        negators = [i for i, word in enumerate(before) if word.kind == "negator"]
        if not negators or words[at].negative:
            return True
        between = [word for word in before[negators[-1] :] if word.kind == "content" and not _is_light(word, lexicon)]
        turned = any(_turns_off(word, lexicon) for word in words[span.start : span.stop] if word is not words[at])
        return len(negators) == 1 and len(between) <= 2 and not turned
    after = [word for word in words[at + 1 : span.stop] if word.kind in ("content", "negator")]
    for position, word in enumerate(after[:4]):
        if word.text in ("not", "never", "no longer"):
            return all(_is_light(verb, lexicon) for verb in after[position + 1 : position + 2])
        if word.text in _PLAINLY_OFF or word.concept in lexicon.groups.off or word.concept == "turn off":
            return True
    lead = [word for word in words[span.start : at] if word.kind != "filler"][-2:]
    if [word.text for word in lead] == ["out", "of"]:
        return True
    return any(word.concept in lexicon.groups.off or word.concept in ("fail", "await", "pending") for word in lead[-1:])


def has_doubt(sentence: Sentence, at: int, own: frozenset[str] = frozenset()) -> bool:
    """Whether anything in a word's clause, other than the words in `own`, could make it a "no"."""
    if sentence.negated[at]:
        return True
    span = sentence.clause(at)
    for word in sentence.words[max(0, span.start - 1) : span.stop]:
        if word.kind in ("negator", "quotation") or word.negative or word.marks & HEDGE or word.text in _LACKING:
            return True
        is_own = word is sentence.words[at] or word.concept in own
        if word.text in ("before", "until") or (1 in word.states.values() and not is_own):
            return True
    return False


def _turns_off(word: Word, lexicon: Lexicon) -> bool:
    return word.text in _PLAINLY_OFF or word.concept in lexicon.groups.off or word.concept in lexicon.groups.stopping


def _is_light(word: Word, lexicon: Lexicon) -> bool:
    groups = lexicon.groups
    return any(word.concept in group for group in (groups.light, groups.switch, groups.general, groups.permitting))
