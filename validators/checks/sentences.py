"""No sentence contradicts its own citation, or the record's numbers and roles."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context, finding_about
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import STATE
from claimledger.validators.json_text import clip
from claimledger.validators.screen import (
    amounts,
    closer,
    countries,
    dates,
    described,
    ends,
    flows,
    labels,
    members,
    miscopied,
    polarity,
    siblings,
    states,
    substitutes,
    summary,
    twins,
)
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.counted import Counts
from claimledger.validators.screen.roles import Cast

Screen = Callable[[Sentence, Cited, Context], str | None]
"""Gives the end of "…but its sentence", or None when it finds nothing wrong."""

_ABOUT_ANOTHER_FIELD: Final[list[Screen]] = [
    ends.contradiction,
    described.contradiction,
    twins.contradiction,
    siblings.contradiction,
    closer.contradiction,
    members.contradiction,
]
_BY_KIND: Final[dict[str, list[Screen]]] = {
    "flag": [polarity.contradiction],
    "number": [polarity.contradiction, states.contradiction, amounts.contradiction, flows.contradiction],
    "time": [dates.contradiction, amounts.contradiction],
    "ip": [states.contradiction, substitutes.contradiction],
    "address": [states.contradiction, substitutes.contradiction],
    "text": [
        polarity.contradiction,
        states.contradiction,
        amounts.contradiction,
        miscopied.contradiction,
        countries.contradiction,
        substitutes.contradiction,
    ],
}
_OTHER_KINDS: Final[list[Screen]] = [polarity.contradiction, states.contradiction, amounts.contradiction]


def check(context: Context) -> Iterator[Finding]:
    if not context.sentences or context.procedure.level("sentence_mismatch") == "off":
        return
    counts, cast = Counts(context), Cast(context)
    for sentence, citation in context.sentences:
        if citation is None:
            reason = summary.contradiction(sentence, context) or counts.contradiction(sentence)
            reason = reason or labels.contradiction(sentence, context)
            if reason := reason or cast.contradiction(sentence) or dates.unrecorded(sentence, counts):
                yield finding_about(None, "sentence_mismatch", f"The reasoning {reason}.")
        elif citation.cites and citation.places:
            cited = context.cited(citation)
            rivals = () if cited.value is None else _ABOUT_ANOTHER_FIELD
            for screen in chain(_BY_KIND.get(cited.kind, _OTHER_KINDS), rivals):
                if reason := screen(sentence, cited, context):
                    break
            else:
                reason = counts.contradiction(sentence, cited.quote or cited.value) if sentence.quantities else None
                if not citation.scope and (cited.kind == "flag" or (sentence.marks & STATE and sentence.is_compound)):
                    reason = reason or summary.contradiction(sentence, context, cited)
                reason = reason or (cast.contradiction(sentence) if cast.mentioned else None)
                if cited.kind == "text" and cited.key.text.lower() != "id":
                    reason = reason or labels.contradiction(sentence, context, cited)
            if reason:
                message = f"The citation shows that {clip(citation.fact or '', 400)}, but its sentence {reason}."
                yield citation.finding("sentence_mismatch", message)
