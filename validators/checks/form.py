"""The answer keeps to the procedure's vocabulary, and its claims to the three forms."""

from collections.abc import Iterator

from claimledger.schemas.verdict import REQUIRES_INVESTIGATION, Finding
from claimledger.validators.context import Context
from claimledger.validators.json_text import show
from claimledger.validators.record.values import fold


def check(context: Context) -> Iterator[Finding]:
    procedure, answer = context.procedure, context.answer
    if context.verdict is None:
        yield _off_vocabulary("verdict", answer.get("verdict"), [*procedure.verdicts, REQUIRES_INVESTIGATION])
    elif context.verdict == REQUIRES_INVESTIGATION:
        yield Finding(code="escalated_by_model", message="The model asked for a person to look.")

    if procedure.severity and (claimed := answer.get("severity")) is not None:
        context.severity = next((level for level in procedure.severity if fold(level) == fold(str(claimed))), None)
        if context.severity is None:
            yield _off_vocabulary("severity", claimed, list(procedure.severity))

    if not context.citations:
        if answer.get("claims"):
            yield Finding(code="malformed_claim", message='"claims" must be a list of claims.')
        yield Finding(code="no_claims", message="The answer cites nothing. Give at least one claim.")
    for citation in context.citations:
        if citation.form == "malformed":
            message = 'A claim is an object with "field" and "value", with "field" and "quote", or with "absent".'
            yield citation.finding("malformed_claim", message)


def _off_vocabulary(key: str, given: object, allowed: list[str]) -> Finding:
    message = f"The {key} is {'missing' if given is None else show(given, 100)}. It must be one of {show(allowed)}."
    return Finding(code="off_vocabulary", message=message, cited=show(given))
