"""What is said to be absent is absent from the whole record, its cut and withheld parts included."""

from collections.abc import Iterator

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Citation, Context, finding_about
from claimledger.validators.denying.declared import weigh_declared
from claimledger.validators.denying.spoken import Spoken
from claimledger.validators.english.denials import denials_in
from claimledger.validators.json_text import show
from claimledger.validators.record.presence import Presence, presence


def check(context: Context) -> Iterator[Finding]:
    for citation in context.citations:
        if citation.absent and (citation.scope or not context.items or citation.item in (None, "")):
            yield from _declared(citation, context)
    spoken = Spoken(context)
    mode = context.procedure.denials
    for sentence, owner in context.sentences:
        reported = set()
        for denial in denials_in(sentence, context.lexicon):
            if spoken.is_repeated(denial):
                continue
            outcome = spoken.weigh(denial, sentence, owner)
            if outcome:
                context.denied.update(place.trail for place in outcome.places)
            if owner and outcome and not outcome.code and _cites_placeholder(owner):
                yield owner.finding("null_field", f"{owner.path} is {owner.recorded}: the record does not say.")
            said = show(denial.text, 200)
            if mode == "forbidden" and (denial.absolute or (outcome and not owner)) and not (owner and owner.absent):
                found = _forbidden(owner, said)
            elif outcome and outcome.code:
                found = finding_about(
                    owner, outcome.code, f"The answer says {said}, but {outcome.reason}.", outcome.rests_on_hidden
                )
            elif outcome or not denial.absolute or (owner and owner.absent):
                continue
            elif mode == "strict":
                message = f'Nothing in the record bears on {said}. Leave it out, or declare it with "absent".'
                found = finding_about(owner, "denial_unsupported", message)
            else:
                found = finding_about(owner, "unchecked_denial", f"Nothing in the record bears on {said}.")
            if found.message not in reported:
                reported.add(found.message)
                yield found


def _cites_placeholder(citation: Citation) -> bool:
    """Such as "N/A". A cited null has its note already."""
    value = citation.places[0].value if citation.places else None
    return type(value) is str and presence(value) is Presence.UNKNOWN


def _declared(citation: Citation, context: Context) -> Iterator[Finding]:
    said = show(citation.absent, 200)
    if context.procedure.denials == "forbidden":
        yield _forbidden(citation, said)
    outcome = weigh_declared(citation, context)
    if outcome.code:
        message = f"The answer says that {said} is absent, but {outcome.reason}."
        yield citation.finding(outcome.code, message, outcome.rests_on_hidden)


def _forbidden(citation: Citation | None, said: str) -> Finding:
    return finding_about(
        citation, "denial_forbidden", f"This procedure allows no denials, and the answer has one: {said}."
    )
