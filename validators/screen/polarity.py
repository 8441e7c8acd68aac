"""The sentence says the opposite of a cited flag, or finds something in what is empty."""

import re
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.names import Name, name_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.stance import has_doubt, is_denied, is_switched_off, stances
from claimledger.validators.english.words import NEGATION, Word
from claimledger.validators.record.presence import Presence, presence, truth
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.plain_flags import plainly_opposes

OPPOSITE: Final = "says the opposite"
_POINTING: Final = GRAMMAR["pointing"]
_UNNAMED: Final = frozenset({"new"})
_FLAG_KEY: Final = re.compile(
    r"(?:is|has|.*(?:Is|Has))[A-Z_]|.*(?:[eE]nabled|[sS]uccess|[vV]alid|[aA]ctive|[sS]igned)\Z"
)


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if cited.kind == "text" and len(cited.value) > 19:
        return None
    flag = flag_of(cited)
    if (flag is None and presence(cited.value) is Presence.SOMETHING) or _only_points(sentence, cited):
        return None
    if flag is not None and str(cited.value).lower() in sentence.concepts & {"positive", "negative"}:
        return None
    if flag is not None and cited.name.core <= context.lexicon.groups.verdict | _UNNAMED and cited.name.words:
        return OPPOSITE if _opposes_bare(sentence, cited, flag) or opposes(sentence, cited.name, flag) else None
    if flag is not None:
        return OPPOSITE if opposes(sentence, cited.name, flag) or plainly_opposes(sentence, cited.name, flag) else None
    is_none = str(cited.value).lower() in ("none", "never") or (
        cited.value in (0, "0") and "count" in cited.name.concepts
    )
    if (
        is_none
        and not sentence.quantities
        and "none" not in sentence.lowered
        and plainly_opposes(sentence, cited.name, False)
    ):
        return OPPOSITE
    if _asserts_thing(sentence, cited, context.lexicon):
        return "says that there is something"
    return None


def _opposes_bare(sentence: Sentence, cited: Cited, flag: bool) -> bool:
    """A flag called only `result` says whether it worked, and one called `newValue` whether it is on."""
    state = "enabled" if "new" in cited.name.concepts else "success"
    if state == "success" and cited.name.concepts.isdisjoint(sentence.lexicon.groups.verdict):
        return False
    is_spelled = not sentence.concepts.isdisjoint({"true", "false"})
    return not is_spelled and stances(sentence, sentence.lexicon.word(state), flag) == {False}


def _only_points(sentence: Sentence, cited: Cited) -> bool:
    """A sentence like "the MFA flag is recorded" speaks of the field, and not of what it holds."""
    content = [word for word in sentence.words if word.kind == "content" and word.concept not in cited.concepts]
    if not content:
        has_verb = any(word.kind in ("auxiliary", "negator") for word in sentence.words)
        return not has_verb and not (len(sentence.texts) > 1 and any(text.endswith("ed") for text in sentence.texts))
    return all(word.text in _POINTING for word in content) and not {"as", "not", "no"} & sentence.concepts


def flag_of(cited: Cited) -> bool | None:
    value = cited.value
    if type(value) is not bool and value in (0, 1, "0", "1") and _FLAG_KEY.match(str(cited.place.trail[-1])):
        return value in (1, "1")
    return truth(value.strip("[] \r\n") if type(value) is str and len(value) < 20 else value)


def opposes(sentence: Sentence, name: Name, flag: bool, strictly: bool = False) -> bool:
    """Whether the sentence contradicts a flag. `strictly` asks that it use every word of the flag's name."""
    lexicon, groups = sentence.lexicon, sentence.lexicon.groups
    literal = sentence.concepts & {"true", "false"}
    if len(literal) == 1 and not sentence.marks & NEGATION and not strictly:
        return ("true" in literal) != flag
    holds = flag != name.negative
    is_positive = not name.negative and not any(1 in word.states.values() for word in name.words)
    if not holds and is_positive and "turn off" in sentence.concepts and not sentence.marks & NEGATION:
        return False
    words = [word for word in name.words if word.concept in name.core and word.kind == "content"]
    words = words or [word for word in name.words if word.kind == "content"][:1]
    # A noun such as "MFA" or "login" is the state only when nothing else in the name is.
    states = [word for word in words if word.states and (word.concept not in groups.event or len(words) == 1)]
    subject = [word for word in words if word not in states[-1:]]
    if strictly and not {word.concept for word in subject or words} - groups.general <= sentence.concepts:
        return False
    if states:
        state = states[-1]
        opinions = stances(sentence, state, holds)
        if state.concept in sentence.concepts and True not in opinions and is_switched_off(sentence, state, lexicon):
            subject = words
        elif opinions:
            # `autoRemediated` is false when it was remediated, but by hand.
            excused = (
                not holds
                and state.concept not in lexicon.groups.off
                and any(True in stances(sentence, word, False) for word in subject)
            )
            is_weak = state.concept in GRAMMAR["weak_state"]  # "the match was on metadata", for `matchedOnContent`
            unsaid = [word for word in subject if word.concept in name.specific - sentence.concepts]
            narrowed = not holds and any(word.states or is_weak for word in unsaid)
            return opinions == {False} and not excused and not (narrowed and state.concept in sentence.concepts)
        elif state.concept in groups.off or state.concept in groups.stopping:
            holds = not holds
        elif state.concept not in groups.switch and state.concept not in groups.permitting:
            return False
    return _opposes_subject(sentence, subject, holds, lexicon, strictly)


def _opposes_subject(sentence: Sentence, subject: list[Word], holds: bool, lexicon: Lexicon, strictly: bool) -> bool:
    groups = lexicon.groups
    specific = [word for word in subject if word.concept not in groups.general and word.concept not in groups.switch]
    specific = specific or subject
    used = [word for word in specific if word.concept in sentence.concepts]
    unused = [word for word in specific if word not in used]
    if len(unused) == 1 and not strictly:
        paraphrases = lexicon.paraphrases.get(unused[0].concept, ())
        if others := [word for word in sentence.words if word.concept in paraphrases]:
            used, unused = used + others, []
    # "Remediated" does not speak to `autoRemediated`, but "golden" does to `goldenRestorePoint`.
    if not used or any(_narrows(word, lexicon) for word in unused):
        return False
    if unused and len(used) < 2 and not _is_quality(used[-1], sentence):
        return False
    wanted = {word.concept for word in used}
    places = [at for at, word in enumerate(sentence.words) if word.concept in wanted and not sentence.is_hedged(at)]
    if holds:
        last = [at for at in places if sentence.words[at].concept == used[-1].concept]
        return bool(last) and all(is_denied(sentence, at, lexicon) for at in last)
    return bool(places) and not any(has_doubt(sentence, at) for at in places)


def _narrows(word: Word, lexicon: Lexicon) -> bool:
    is_state = bool(word.states) and word.concept not in GRAMMAR["weak_state"]
    return is_state or bool(word.name_roles) or word.concept in lexicon.groups.modifier


def _is_quality(word: Word, sentence: Sentence) -> bool:
    """Whether the word is what the sentence says of its subject, and not the subject itself."""
    at = max(at for at, other in enumerate(sentence.words) if other.concept == word.concept)
    following = sentence.words[at + 1 : sentence.clause(at).stop]
    return not any(other.kind == "auxiliary" or other.text.endswith("ed") for other in following[:2])


def _asserts_thing(sentence: Sentence, cited: Cited, lexicon: Lexicon) -> bool:
    """As in "the message had attachments", citing an empty list."""
    core, groups = cited.name.core - lexicon.groups.counting, lexicon.groups
    if (
        not core
        or not core <= sentence.concepts
        or core <= groups.general
        or sentence.marks & NEGATION
        or sentence.quantities
    ):
        return False
    is_counted = not cited.name.concepts.isdisjoint(groups.counting) or cited.name.words[-1].text.endswith("s")
    if any(mark in sentence.text for mark in ("[]", "{}", '""', "''")) or sentence.words[-1].kind == "auxiliary":
        return False
    if cited.value in (0, "0") and not is_counted:
        return False
    if type(cited.value) is str and not name_of(cited.value, lexicon).concepts.isdisjoint(sentence.concepts):
        return False
    return not any(has_doubt(sentence, at, core) for at in range(len(sentence.words)))
