"""The sentence names a sibling of the cited field: "the phish score is 40", citing `spamScore`."""

from collections.abc import Set
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.names import name_of
from claimledger.validators.english.phrases import content, head_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.fields import Field
from claimledger.validators.record.presence import truth
from claimledger.validators.screen.cited import Cited, kind_of
from claimledger.validators.screen.polarity import opposes
from claimledger.validators.screen.rivals import describe, is_true_too, may_report

_MAX_CANDIDATES: Final = 300
_UNNAMED: Final = ("flag", "number", "time")
"""Kinds of value that a sentence speaks of without spelling them."""


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    """A like field whose own words the sentence uses, while it uses none that are the cited field's own."""
    groups, fields = context.lexicon.groups, context.fields
    wrapper = groups.wrapper - {"count", "total"} if cited.kind == "number" else groups.wrapper
    said = (sentence.concepts & fields.concepts) - cited.concepts - groups.light - wrapper
    if not said:
        return None
    unsaid = cited.concepts - wrapper - sentence.concepts
    if not unsaid:
        return None
    spoken = (cited.concepts - wrapper) & sentence.concepts
    value_type = type(cited.value)
    found = None
    for field in fields.named_with(said | (cited.name.core or cited.name.concepts))[:_MAX_CANDIDATES]:
        concepts = field.key.concepts
        if (
            type(field.value) is not value_type
            or said.isdisjoint(concepts)
            or unsaid <= concepts
            or not spoken <= concepts
        ):
            continue
        if (
            not _is_counterpart(field, cited, said, sentence)
            or kind_of(field.value) != cited.kind
            or not may_report(field)
        ):
            continue
        if is_true_too(sentence, cited, field.value):
            return None
        if cited.kind == "flag" and not opposes(sentence, field.key.name, bool(truth(field.value))):
            continue  # it speaks of the other flag, and truly
        if cited.roles.items().isdisjoint(field.key.name.roles.items()):
            found = found or field
    if found and cited.kind not in _UNNAMED:
        text = cited.quote or cited.value
        value = name_of(text, context.lexicon).concepts if type(text) is str else frozenset()
        is_stated = bool(value) and (text.lower() in sentence.lowered or value <= sentence.concepts)
        if not is_stated or not _is_counterpart(found, cited, said - value, sentence):
            return None
    return describe(found, sentence, cited, context) if found else None


def _is_counterpart(field: Field, cited: Cited, said: Set[str], sentence: Sentence) -> bool:
    groups, name = sentence.lexicon.groups, field.key.name
    if name.concepts == cited.name.concepts:  # the same key, under another parent
        parents = field.key.concepts - cited.concepts - groups.wrapper - groups.general
        return bool(parents) and parents <= said
    own = (name.core or name.concepts) - cited.concepts
    if not own or not (own - groups.general or own) <= said:
        return False
    is_beside = field.trail[:-1] == cited.place.trail[:-1]
    shares_word = not name.core.isdisjoint(cited.name.core)
    if own <= groups.general:
        return is_beside and shares_word
    if cited.kind in ("address", "ip") and _is_called(own, cited, sentence):
        return True
    if cited.kind == "number":
        is_named = name.concepts <= sentence.concepts and field.step.lower() not in cited.key.text.lower()
        is_named = is_named or not name.concepts.isdisjoint(cited.name.concepts)
        return shares_word or (is_beside and is_named)
    if cited.kind in _UNNAMED:
        return is_beside or shares_word
    if "type" in name.concepts:
        return False  # "the job was a query" does not say that `jobType` is
    return not name.concepts.isdisjoint(cited.name.concepts) if is_beside else shares_word and cited.kind != "text"


def _is_called(words: Set[str], cited: Cited, sentence: Sentence) -> bool:
    """Whether the sentence gives the value that very name: "the owner is x", "owned by x"."""
    span = sentence.find(cited.value.lower())
    lead = sentence.words[sentence.clause(span.start).start : span.start] if span else []
    if not lead or lead[-1].text not in ("is", "was", "by"):
        return False
    label = {word.concept for word in content(lead[-2:] if lead[-1].text == "by" else head_of(lead))}
    return words <= label <= words | sentence.lexicon.groups.wrapper | sentence.lexicon.groups.general
