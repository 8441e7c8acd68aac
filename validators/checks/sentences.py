"""No sentence contradicts its own citation, or the record's numbers and roles."""

from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context, finding_about
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip
from claimledger.validators.screen import amounts, countries, dates, polarity, siblings, states, substitutes, summary
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.counted import Counts
from claimledger.validators.screen.roles import Cast

_SCREENS: Final = (polarity, states, amounts, dates, countries, siblings, substitutes)


def check(context: Context) -> Iterator[Finding]:
    if not context.sentences or context.procedure.level("sentence_mismatch") == "off":
        return
    counts, cast = Counts(context), Cast(context)
    for sentence, citation in context.sentences:
        if citation is None:
            reason = summary.contradiction(sentence, context) or counts.contradiction(sentence)
            if reason := reason or cast.contradiction(sentence) or dates.unrecorded(sentence, counts.stamps):
                yield finding_about(None, "sentence_mismatch", f"The reasoning {reason}.")
        elif citation.cites and citation.places:
            cited = context.cited(citation)
            reason = _against_citation(sentence, cited, context)
            if (
                reason := reason
                or counts.contradiction(sentence, cited.quote or cited.value)
                or cast.contradiction(sentence)
            ):
                message = f"The citation shows that {clip(citation.fact or '', 400)}, but its sentence {reason}."
                yield citation.finding("sentence_mismatch", message)


def _against_citation(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    for screen in _SCREENS:
        if reason := screen.contradiction(sentence, cited, context):
            return str(reason)
    return None
