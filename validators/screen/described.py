"""The cited value is called what another field holds: "the serial number is x", citing the IMEI."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import Cited, kind_of
from claimledger.validators.screen.labels import is_other_kind, kin_of
from claimledger.validators.screen.rivals import describe, is_true_too, may_report

_MAX_FIELDS: Final = 300
_CODES: Final = frozenset({"id", "uuid", "guid", "uid", "identifier"})


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    mention = cited.mention_in(sentence)
    if not mention or not mention.nouns or (cited.kind == "text" and not mention.is_defined and not sentence.notable):
        return None
    if cited.kind in ("ip", "address") and mention.ends == {cited.key.end}:
        return None
    lexicon, groups = context.lexicon, context.lexicon.groups
    said = {noun.concept for noun in mention.nouns}
    things = [
        noun.concept for noun in mention.nouns if noun.concept not in groups.wrapper and noun.concept not in _CODES
    ]
    if not things or things[-1] in cited.concepts or things[-1] in groups.loose:
        return None
    if not cited.name.concepts.isdisjoint({"object", "target", "resource", "entity"}):
        return None  # it may be anything
    head, kin = things[-1], kin_of(things[-1], lexicon)
    if not kin.isdisjoint(cited.concepts) or head in str(cited.place.path).lower() or head in str(cited.value).lower():
        return None
    if any(not lexicon.hinted.get(concept, set()).isdisjoint(cited.concepts) for concept in sentence.concepts):
        return None
    if (type(cited.place.trail[-1]) is int and not mention.is_defined) or _is_of_end(head, cited, context):
        return None
    if not cited.name.concepts.isdisjoint(_CODES) and not mention.is_defined:
        return None  # "technique T1595" is the technique's id
    if mention.is_defined and cited.kind == "text" and is_other_kind(head, cited, context):
        return f"calls it a {next(noun.text for noun in mention.nouns if noun.concept == head)}"
    shared = (sentence.concepts & cited.name.core) - groups.general
    found = None
    for field in context.fields.all[:_MAX_FIELDS]:
        if head not in field.key.concepts or not may_report(field) or not _is_like(field, cited, said):
            continue
        if is_true_too(sentence, cited, field.value):
            return None
        core = field.key.name.core - _CODES
        if head in field.key.name.concepts and field.key.name.neutral & core <= said and shared <= field.key.concepts:
            found = found or field
    return describe(found, sentence, cited, context) if found else None


def _is_of_end(noun: str, cited: Cited, context: Context) -> bool:
    """A recipient is a recipient, whether its field says so or only `to`."""
    groups = context.lexicon.groups
    return cited.key.end is not None and noun in (groups.starter, groups.ender)[cited.key.end]


def _is_like(field: Field, cited: Cited, said: set[str]) -> bool:
    """An id for an id, an address for an address, a name for a name."""
    if field.value is None or field.value == "":
        return field.key.name.core <= said and len(said & field.key.name.concepts) > 1
    value = field.value[0] if type(field.value) is list and field.value else field.value
    if not _CODES.isdisjoint(said):
        return not _CODES.isdisjoint(field.key.name.concepts) and type(value) in (str, int)
    if cited.kind == "text":
        is_name = field.key.name.concepts - field.key.name.core <= {"name", "display"}
        return is_name and kind_of(value) in ("text", "address")
    return kind_of(value) == cited.kind and type(field.value) is not list
