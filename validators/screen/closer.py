"""The sentence states the cited value, in words that fit another field and not the cited one."""

from collections.abc import Set
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.names import name_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.stance import stances
from claimledger.validators.english.words import NEGATION
from claimledger.validators.record.fields import Field
from claimledger.validators.record.presence import Presence, presence
from claimledger.validators.screen.cited import Cited, kind_of
from claimledger.validators.screen.rivals import describe, is_true_too, may_report

_MAX_FIELDS: Final = 500
_SPELLED: Final = ("ip", "address", "text", "number")


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    """As in "the message was sent from x", citing `clickIP`, beside a `senderIP` that holds something else."""
    if cited.kind not in _SPELLED or cited.quote or not (value := str(cited.value).lower().strip('[]" ')):
        return None
    if value not in sentence.lowered or not _may_differ(sentence, cited, context):
        return None
    if not (span := sentence.find(value)) or sentence.negated[span.start]:
        return None
    lexicon, clause = context.lexicon, sentence.clause(span.start)
    groups = lexicon.groups
    if _opposes_path(sentence, cited, context):
        return "says the opposite of the field's name"
    if cited.kind == "text" and sentence.texts[span.stop : span.stop + 1] not in (["is"], ["was"]):
        clause = range(clause.start, min(clause.stop, span.stop + 1))  # what follows a name is about other things
    words = {sentence.words[at].concept for at in clause if at not in span and sentence.words[at].kind == "content"}
    said = words.union(*[lexicon.hinted.get(concept, ()) for concept in words]) - groups.wrapper - groups.light
    foreign = said - cited.concepts
    if foreign.isdisjoint(context.fields.concepts) or not words.isdisjoint(groups.comparing):
        return None
    found = None
    for field in context.fields.all[:_MAX_FIELDS]:
        if foreign.isdisjoint(field.key.concepts) or not _is_like(field, cited):
            continue
        if is_true_too(sentence, cited, field.value):
            return None
        if _is_closer(field, cited, said, context) and may_report(field):
            found = found or field
    return describe(found, sentence, cited, context) if found else None


def _may_differ(sentence: Sentence, cited: Cited, context: Context) -> bool:
    """A quick test: most sentences have no word of any other field, and most paths no state."""
    lexicon = context.lexicon
    others = sentence.concepts - cited.concepts - lexicon.groups.wrapper - lexicon.groups.general
    return not (
        others.isdisjoint(context.fields.concepts)
        and others.isdisjoint(lexicon.hinted)
        and cited.concepts.isdisjoint(lexicon.groups.sorting)
    )


def _opposes_path(sentence: Sentence, cited: Cited, context: Context) -> bool:
    """As in "ana was added", citing `removedMembers[0]`."""
    lexicon = context.lexicon
    sorting = cited.concepts & lexicon.groups.sorting
    if (
        len(sorting) != 1
        or cited.kind == "number"
        or sentence.marks & NEGATION
        or not sorting.isdisjoint(sentence.concepts)
    ):
        return False
    if presence(cited.value) is not Presence.SOMETHING or any(w.states for w in name_of(cited.value, lexicon).words):
        return False
    return stances(sentence, lexicon.word(min(sorting)), True) == {False}


def _is_like(field: Field, cited: Cited) -> bool:
    """An address is like any other. Texts and numbers are alike only under names that end alike."""
    if type(field.value) is not type(cited.value) or field.value == "":
        return False
    if cited.kind == "ip" and field.key.name.concepts.isdisjoint({"ip", "address"}):
        return False
    if cited.kind in ("text", "number"):
        theirs, ours = field.key.name.words[-1:], cited.name.words[-1:]
        if not theirs or not ours or theirs[0].concept != ours[0].concept:
            return False
    return kind_of(field.value) == cited.kind


def _is_closer(field: Field, cited: Cited, said: Set[str], context: Context) -> bool:
    """It has every word that the cited field shares with the sentence, and most of its own are said too."""
    groups = context.lexicon.groups
    if not said & cited.concepts <= field.key.concepts | groups.general:
        return False
    own = field.key.concepts - cited.concepts - groups.wrapper - groups.general - groups.light - {"ip"}
    ours = cited.concepts - field.key.concepts - groups.wrapper
    met = own & said
    if not met or not ours.isdisjoint(said):
        return False
    if cited.kind == "text":
        return met == own and bool(ours) and bool(cited.name.core & field.key.name.core)
    return 2 * len(met) >= len(own) and cited.roles.items().isdisjoint(field.key.name.roles.items())
