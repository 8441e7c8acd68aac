"""The reasoning says the opposite of a flag or an outcome in the record."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import STATE
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.record.presence import truth
from claimledger.validators.screen import polarity, states

_MAX_FIELDS: Final = 200
_FLAG_TEXTS: Final = frozenset({"true", "false", "True", "False", "TRUE", "FALSE"})


def contradiction(reasoning: Sentence, context: Context) -> str | None:
    field = _opposed_flag(reasoning, context) or _opposed_outcome(reasoning, context)
    if field:
        return f"says the opposite of {clip(field.place(context.view.root).path, 200)} = {show(field.value, 100)}"
    return None


def _opposed_flag(reasoning: Sentence, context: Context) -> Field | None:
    """Fields of one name must agree, since the reasoning may mean any of them."""
    alike: dict[frozenset[str], list[Field]] = {}
    for field in context.fields.named_with(reasoning.concepts - context.lexicon.groups.general):
        is_flag = type(field.value) is bool or (type(field.value) is str and field.value in _FLAG_TEXTS)
        if is_flag and not field.key.name.specific.isdisjoint(reasoning.concepts):
            alike.setdefault(field.key.name.specific, []).append(field)
    for specific, fields in list(alike.items())[:_MAX_FIELDS]:
        field, flag = fields[0], bool(truth(fields[0].value))
        trails = {other.trail for other in fields}
        if any(other.hiding or truth(other.value) != flag for other in fields) or trails & context.denied:
            continue
        is_plain = not trails.isdisjoint(context.cited_trails) or _is_stated(specific, reasoning)
        if is_plain and polarity.opposes(reasoning, field.key.name, flag, strictly=True):
            return field
    return None


def _is_stated(specific: frozenset[str], reasoning: Sentence) -> bool:
    """Whether one clause says the name's words of something: "the sign-in was interactive"."""
    words = reasoning.words
    for at in reasoning.positions(specific) if specific <= reasoning.concepts else ():
        if any(word.kind == "auxiliary" for word in words[max(0, at - 2) : at]):
            span = reasoning.clause(at)
            is_predicate = at + 1 == span.stop or words[at].text.endswith("ed")
            if is_predicate and specific <= {word.concept for word in words[span.start : span.stop]}:
                return True
    return False


def _opposed_outcome(reasoning: Sentence, context: Context) -> Field | None:
    groups = context.lexicon.groups
    opposed = None
    for field in context.fields.named_with(groups.verdict)[:_MAX_FIELDS] if reasoning.marks & STATE else ():
        if type(field.value) is not str or len(field.value) > 24 or not field.value.isidentifier():
            continue
        value = states.read_text(field.value, context.lexicon)
        if len(value.words) <= 2 and not groups.outcome.isdisjoint(value.concepts):
            agrees = states.opinion(reasoning, value, frozenset())
            if agrees or field.hiding:
                return None
            if agrees is False:
                opposed = opposed or field
    return opposed
