"""What is said to be absent is absent from the whole record, its cut and withheld parts included."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Citation, Context, finding_about
from claimledger.validators.denying.declared import weigh_declared
from claimledger.validators.denying.spoken import weigh_implicit, weigh_spoken
from claimledger.validators.denying.unsettled import TURNING, implicit_denials
from claimledger.validators.english.denials import Denial, denials_in
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import DENYING, NEGATION
from claimledger.validators.json_text import show
from claimledger.validators.record.presence import Presence, presence

_MAX_DENIALS: Final = 1000
_MAX_IMPLICIT: Final = 20


def check(context: Context) -> Iterator[Finding]:
    for citation in context.citations:
        # A claim about an item that does not exist has its finding already.
        if citation.absent and (citation.scope or not context.items or citation.item in (None, "")):
            yield from _declared(citation, context)
    for sentence, owner in context.sentences:
        may_imply = not TURNING.isdisjoint(sentence.concepts) or (sentence.marks & NEGATION and " un" in sentence.text)
        if may_imply and context.fields.unknown:
            yield from _implicit(sentence, owner, context)
        if not sentence.marks & DENYING:
            continue
        if len(sentence.words) > _MAX_DENIALS and len(sentence.marked(DENYING)) > _MAX_DENIALS:
            yield finding_about(owner, "limit_exceeded", f"One text holds more than {_MAX_DENIALS:,} negations.")
            continue
        found = [_spoken(denial, owner, context) for denial in denials_in(sentence)]
        yield from {finding.message: finding for finding in found if finding}.values()


def _implicit(sentence: Sentence, citation: Citation | None, context: Context) -> Iterator[Finding]:
    for denial in islice(implicit_denials(sentence), _MAX_IMPLICIT):
        if (outcome := weigh_implicit(denial, citation, context)) and outcome.code:
            message = f"The answer says {show(denial.text, 200)}, but {outcome.reason}."
            yield finding_about(citation, outcome.code, message, outcome.rests_on_hidden)


def _declared(citation: Citation, context: Context) -> Iterator[Finding]:
    said = show(citation.absent, 200)
    if context.procedure.denials == "forbidden":
        yield _forbidden(citation, said)
    outcome = weigh_declared(citation, context)
    if outcome.code:
        message = f"The answer says that {said} is absent, but {outcome.reason}."
        yield citation.finding(outcome.code, message, outcome.rests_on_hidden)


def _spoken(denial: Denial, citation: Citation | None, context: Context) -> Finding | None:
    mode, is_declared = context.procedure.denials, bool(citation and citation.absent)
    if context.procedure.denying_verdicts and denial.text.startswith(context.procedure.denying_verdicts):
        return None  # naming the verdict "No violation" denies nothing
    outcome = weigh_spoken(denial, citation, context)
    if mode == "forbidden" and not is_declared and (denial.absolute or (outcome and not citation)):
        return _forbidden(citation, show(denial.text, 200))
    if outcome:
        context.denied.update([place.trail for place in outcome.places])
        if outcome.code:
            message = f"The answer says {show(denial.text, 200)}, but {outcome.reason}."
            return finding_about(citation, outcome.code, message, outcome.rests_on_hidden)
        return _placeholder_note(citation) if citation else None
    if not denial.absolute or is_declared:
        return None
    message = f"Nothing in the record bears on {show(denial.text, 200)}."
    if mode == "strict":
        return finding_about(citation, "denial_unsupported", f"{message} Leave it out.")
    return finding_about(citation, "unchecked_denial", message)


def _placeholder_note(citation: Citation) -> Finding | None:
    """For "N/A" and the like. A cited null has its note already."""
    value = citation.places[0].value if citation.cites and citation.places else None
    if type(value) is str and presence(value) is Presence.UNKNOWN:
        return citation.finding("null_field", f"{citation.path} is {citation.recorded}: the record does not say.")
    return None


def _forbidden(citation: Citation | None, said: str) -> Finding:
    return finding_about(citation, "denial_forbidden", f"This procedure allows no denials, such as {said}.")
