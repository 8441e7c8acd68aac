"""The verdict on a record and its response event, or on one without the other. Files and topics share it."""

from claimledger.schemas.inputs import Response
from claimledger.schemas.verdict import REQUIRES_INVESTIGATION, Finding, Verdict, unjudged
from claimledger.validators import Procedure, verify


def verify_pair(procedure: Procedure, payload: str, response: Response) -> Verdict:
    """`verify`, and what only the event can tell: that the call failed, or was made under another text."""
    if response.error or response.response is None:
        why = f"The model call failed: {response.error[:2000]}" if response.error else "The response holds no text."
        return unjudged(Finding(code="model_error", message=why), response=response.response)
    verdict = verify(procedure, payload, response.response)
    if response.procedure_digest and response.procedure_digest != procedure.digest:
        why = f"The model was prompted under other text than {procedure.id} version {procedure.version}."
        return with_finding(verdict, Finding(code="procedure_mismatch", message=why))
    return verdict


def with_finding(verdict: Verdict, finding: Finding) -> Verdict:
    """The verdict with one more reason for a person to look."""
    findings = [*verdict.findings, finding]
    return verdict.model_copy(
        update={"status": "requires_investigation", "verdict": REQUIRES_INVESTIGATION, "findings": findings}
    )


def no_response() -> Verdict:
    return unjudged(Finding(code="no_response", message="No response came for this record."))


def no_record(response: str | None) -> Verdict:
    return unjudged(Finding(code="no_record", message="No record came for this response."), response=response)
