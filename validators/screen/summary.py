"""A sentence says the opposite of a flag or an outcome that it names but does not cite."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.record.presence import truth
from claimledger.validators.screen import polarity, states

_OUTCOMES: Final = frozenset({"result", "outcome", "status", "action", "disposition", "decision", "conclusion"})
_MAX_FIELDS: Final = 200


def contradiction(reasoning: Sentence, context: Context) -> str | None:
    field = _opposed_flag(reasoning, context) or _opposed_outcome(reasoning, context)
    if field:
        return f"says the opposite of {clip(field.place(context.view.root).path, 200)} = {show(field.value, 100)}"
    return None


def _opposed_flag(reasoning: Sentence, context: Context) -> Field | None:
    """Fields of one name must agree, since the reasoning may mean any of them."""
    lexicon = context.lexicon
    alike: dict[frozenset[str], list[Field]] = {}
    for field in context.fields.flags[:_MAX_FIELDS]:
        specific = field.name.core - lexicon.groups.general - lexicon.groups.switch
        if specific and not specific.isdisjoint(reasoning.concepts):
            alike.setdefault(specific, []).append(field)
    cited = {place.trail for citation in context.citations for place in citation.places}
    for specific, fields in alike.items():
        field, flag = fields[0], bool(truth(fields[0].value))
        if any(other.hiding or truth(other.value) != flag for other in fields):
            continue
        trails = {other.place(context.view.root).trail for other in fields}
        if not trails.isdisjoint(context.denied):
            continue
        is_cited = not trails.isdisjoint(cited)
        if (is_cited or _is_stated(specific, reasoning)) and polarity.opposes(
            reasoning, field.name, flag, lexicon, strictly=True
        ):
            return field
    return None


def _is_stated(specific: frozenset[str], reasoning: Sentence) -> bool:
    """Whether one clause says the name's words of something: "the sign-in was interactive"."""
    words = reasoning.words
    for at, word in enumerate(words):
        if word.concept in specific:
            clause = words[reasoning.clause(at).start : reasoning.clause(at).stop]
            ends_it = word is clause[-1] or word.text.endswith("ed")
            if (
                ends_it
                and any(w.kind == "auxiliary" for w in words[max(0, at - 2) : at])
                and specific <= {w.concept for w in clause}
            ):
                return True
    return False


def _opposed_outcome(reasoning: Sentence, context: Context) -> Field | None:
    if not any(word.states for word in reasoning.words):
        return None
    outcomes = [
        (field, value)
        for field in context.fields.named_with(context.lexicon.concepts(_OUTCOMES))[:_MAX_FIELDS]
        if type(field.value) is str
        and len(field.value) < 25
        and (value := states.read_text(field.value, context.lexicon))
        if len(value.words) <= 2 and not context.lexicon.groups.outcome.isdisjoint(value.concepts)
    ]
    opinions = [states.opinion(reasoning, value, frozenset(), context.lexicon) for _, value in outcomes]
    if True in opinions or any(field.hiding for field, _ in outcomes):
        return None
    return next((field for (field, _), agrees in zip(outcomes, opinions, strict=True) if agrees is False), None)
