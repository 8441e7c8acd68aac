"""The sentence sets the cited amount against another field's, the wrong way round."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import show
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.flows import is_outward
from claimledger.validators.screen.measures import Measure, measure

_RISING: Final = {"higher": 1, "greater": 1, "larger": 1, "more": 1, "above": 1, "exceeds": 1}
_COMPARING: Final = _RISING | {"lower": -1, "smaller": -1, "less": -1, "fewer": -1, "below": -1}


def wrong_comparison(sentence: Sentence, cited: Cited, measured: Measure, context: Context) -> str | None:
    """As in "the spam score is lower than the phish score"."""
    at = next((at for at, word in enumerate(sentence.words) if word.text in _COMPARING), None)
    if at is None or sentence.negated[at] or sentence.is_hedged(at):
        return None
    named = {word.concept for word in sentence.words[at + 1 : sentence.clause(at).stop][:6]}
    if cited.name.core and cited.name.core <= named:
        return None
    others = [
        f for f in context.fields.named_with(named) if f.key.name.core and f.key.name.core <= named and not f.hiding
    ]
    others = others or _counterflows(named, cited, context)
    amounts = [(other, found[0]) for other in others if (found := measure(other.value, other.key.name))]
    direction = _COMPARING[sentence.words[at].text]
    if amounts and all((measured[0] - amount) * direction <= 0 for _, amount in amounts):
        other = amounts[0][0]
        return f"compares it wrongly with {other.place(context.view.root).path[:200]}, which is {show(other.value, 50)}"
    return None


def _counterflows(named: set[str], cited: Cited, context: Context) -> list[Field]:
    """What went the other way, for "it sent less than it received"."""
    outward = _is_sent(cited.name.concepts)
    if outward is None or named.isdisjoint(
        {"receive", "back", "response", "inbound"} if outward else {"send", "request"}
    ):
        return []
    beside = [field for field in context.fields.named_with(cited.name.neutral) if not field.hiding]
    beside = [field for field in beside if field.trail[:-1] == cited.place.trail[:-1]]
    return [
        f for f in beside if f.key.name.neutral == cited.name.neutral and _is_sent(f.key.name.concepts) is (not outward)
    ]


def _is_sent(names: frozenset[str]) -> bool | None:
    return True if "send" in names else False if "receive" in names else is_outward(names)
