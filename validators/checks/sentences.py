"""No sentence contradicts its own citation, or the citations of the answer that it sums up."""

from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context, finding_about
from claimledger.validators.json_text import clip
from claimledger.validators.screen import amounts, counted, dates, polarity, siblings, states

_SCREENS: Final = (polarity, states, amounts, dates, siblings)


def check(context: Context) -> Iterator[Finding]:
    if context.procedure.level("sentence_mismatch") == "off":
        return
    for sentence, citation in context.sentences:
        if citation is None:
            if reason := counted.contradiction(sentence, context):
                yield finding_about(None, "sentence_mismatch", f"The reasoning {reason}.")
        elif citation.cites and citation.places:
            cited = context.cited(citation)
            for screen in _SCREENS:
                if reason := screen.contradiction(sentence, cited, context):
                    break
            else:
                reason = counted.contradiction(sentence, context, cited.quote or cited.value)
            if reason:
                message = f"The citation shows that {clip(citation.fact or '', 400)}, but its sentence {reason}."
                yield citation.finding("sentence_mismatch", message)
