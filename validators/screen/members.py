"""The sentence speaks for every member of a list, and cites one: "all hosts are patched"."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.values import same
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.rivals import may_report

_EVERY: Final = frozenset({"all", "every", "each", "both"})


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    trail = cited.place.trail
    if _EVERY.isdisjoint(sentence.concepts) or cited.is_entry or int not in map(type, trail[:-1]):
        return None
    at = sentence.positions(_EVERY)[0]
    states_value = cited.kind == "flag" or sentence.find(str(cited.value).lower().strip() or "-")
    if sentence.negated[at] or sentence.is_hedged(at) or not states_value or not _counts_members(sentence, at, cited):
        return None
    for field in context.fields.named_with(cited.name.concepts):
        if field.key is cited.key and may_report(field) and not same(cited.value, field.value):
            return f"speaks of all, and {clip(field.place(context.view.root).path, 200)} is {show(field.value, 200)}"
    return None


def _counts_members(sentence: Sentence, at: int, cited: Cited) -> bool:
    """Only as the subject: not "all" in "the rule allows all ports"."""
    is_subject = at == sentence.clause(at).start or sentence.words[at - 1].kind == "auxiliary"
    return is_subject and not any(text in ("but", "except", "other") for text in sentence.texts[at:])
