"""The cited value is called what another field holds: "the serial number is x", citing the IMEI."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.mentions import Mention
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import Cited, kind_of
from claimledger.validators.screen.labels import is_other_kind, kin_of
from claimledger.validators.screen.rivals import describe, is_true_too, may_report

_MAX_FIELDS: Final = 300
_ANYTHING: Final = frozenset({"object", "target", "resource", "entity"})
_CODES: Final = frozenset({"id", "uuid", "guid", "uid", "identifier"})


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    mention, groups = cited.mention_in(sentence), context.lexicon.groups
    things = [noun for noun in mention.nouns if noun.concept not in groups.wrapper] if mention else []
    things = [noun for noun in things if noun.concept not in _CODES]
    if not mention or not things:
        return None
    head = things[-1].concept
    if not _is_naming(mention, head, sentence, cited) or _suits(head, sentence, cited):
        return None
    if mention.is_defined and cited.kind == "text" and is_other_kind(head, cited, context):
        return f"calls it a {things[-1].text}"
    said = {noun.concept for noun in mention.nouns}
    shared = (sentence.concepts & cited.name.core) - groups.general
    found = None
    for field in context.fields.all[:_MAX_FIELDS]:
        if head not in field.key.concepts or not may_report(field) or not _is_like(field, cited, said):
            continue
        if is_true_too(sentence, cited, field.value):
            return None
        name = field.key.name
        if head in name.concepts and (name.neutral & name.core) - _CODES <= said and shared <= field.key.concepts:
            found = found or field
    return describe(found, sentence, cited, context) if found else None


def _is_naming(mention: Mention, head: str, sentence: Sentence, cited: Cited) -> bool:
    """Whether the noun says what the value is, closely enough to hold the sentence to it."""
    is_plain = cited.spelling.replace(" ", "").replace("-", "").isalpha() and cited.spelling in sentence.text
    if is_plain and "named" not in sentence.texts and "called" not in sentence.texts:
        return False  # "the repository is public" says how it is, and not which
    is_id = not _CODES.isdisjoint(cited.name.concepts)
    if head in sentence.lexicon.groups.loose:
        says_id = any(noun.concept in _CODES for noun in mention.nouns)
        return mention.is_defined and is_id and says_id and bool(cited.name.core - _CODES)
    if cited.kind in ("ip", "address") and mention.ends == {cited.key.end}:
        return False
    is_member = type(cited.place.trail[-1]) is int
    return mention.is_defined or not (is_id or is_member or (cited.kind == "text" and not sentence.notable))


def _suits(noun: str, sentence: Sentence, cited: Cited) -> bool:
    """Whether the cited field may be such a thing: by its path, its value, its end of the act, or a hint."""
    lexicon, end = sentence.lexicon, cited.key.end
    return (
        noun in cited.concepts
        or not _ANYTHING.isdisjoint(cited.name.concepts)
        or not kin_of(noun, lexicon).isdisjoint(cited.concepts)
        or noun in f"{cited.place.path} {cited.value}".lower()
        or (end is not None and noun in (lexicon.groups.starter, lexicon.groups.ender)[end])
        or any(not cited.concepts.isdisjoint(lexicon.hinted.get(concept, ())) for concept in sentence.concepts)
    )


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
