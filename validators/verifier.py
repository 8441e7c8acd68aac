"""`verify`: read the answer, run each check, and write the verdict."""

from collections.abc import Iterable
from typing import Any, Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.json_event import encodable
from claimledger.schemas.verdict import REQUIRES_INVESTIGATION, Finding, Verdict
from claimledger.validators.checks import ANSWER_CHECKS, RECORD_CHECKS, Check
from claimledger.validators.context import Citation, Context
from claimledger.validators.json_text import clip, show
from claimledger.validators.procedure import Procedure
from claimledger.validators.reading.answer import Reading, read
from claimledger.validators.record.view import View

VERSION: Final = "1.0"
"""Stamped on published verdicts. It changes whenever the same inputs could get another verdict."""

MAX_CLAIMS: Final = 10_000


def verify(procedure: Procedure, record: object, response: object) -> Verdict:
    """Check a model's response against the record that it is about.

    `record` is a JSON object: a dict, text or bytes. `response` is the model's text, its parsed answer, or a
    provider's whole reply body. Pure, and never raises on either: whatever goes wrong is a finding.
    """
    reading = Reading()
    try:
        reading = read(response)
        claims = (reading.answer or {}).get("claims")
        if type(claims) is list and len(claims) > MAX_CLAIMS:
            raise UnreadableError(f"The answer has more than {MAX_CLAIMS:,} claims.", "limit_exceeded")
        view = View(record, procedure.fields, procedure.withheld, procedure.max_items)
        context = Context(procedure, view, reading.answer or {})
        checks = RECORD_CHECKS if reading.answer is None else ANSWER_CHECKS + RECORD_CHECKS
        return _verdict(procedure, reading, _run(checks, context), context)
    except UnreadableError as error:
        failure = Finding(code=error.code, message=str(error))
    except Exception as error:
        failure = _checker_error(error)
    if reading.text is None and isinstance(response, str):
        reading.text = response
    return _verdict(procedure, reading, [failure], None)


def _run(checks: Iterable[Check], context: Context) -> list[Finding]:
    """A check that raises is a finding, and costs none of the others theirs."""
    found: list[Finding] = []
    for check in checks:
        try:
            found.extend(check(context))
        except UnreadableError as error:
            found.append(Finding(code=error.code, message=str(error)))
        except Exception as error:
            found.append(_checker_error(error))
    return found


def _checker_error(error: Exception) -> Finding:
    """The type alone, since an exception's text may quote a withheld value."""
    return Finding(code="checker_error", message=f"The verifier failed with {type(error).__name__}.")


def _verdict(procedure: Procedure, reading: Reading, found: list[Finding], context: Context | None) -> Verdict:
    findings, notes = [], []
    results: dict[int | None, str] = {}
    for finding in reading.findings + found:
        level = procedure.level(finding.code)
        if level == "fail":
            findings.append(finding)
            results.setdefault(finding.claim, finding.code)
        elif level == "note":
            notes.append(finding)
    for finding in found:  # a claim that was not proven never reads as grounded, even when it does not block
        if context and finding.claim is not None and not context.citations[finding.claim].fact:
            results.setdefault(finding.claim, finding.code)

    chosen = (reading.answer or {}).get("verdict")
    citations = context.citations if context else []
    keep_words = reading.text is not None and (findings or procedure.prose == "screened")
    return Verdict.model_validate(
        {
            "status": "requires_investigation" if findings else "verified",
            "verdict": REQUIRES_INVESTIGATION if findings or not context else context.verdict,
            "model_verdict": None if chosen is None else clip(chosen) if type(chosen) is str else show(chosen),
            "response": encodable(reading.text or "") if keep_words else None,
            "reasoning": encodable(context.reasoning) or None if context else None,
            "claims": [_claim(citation, results.get(citation.index)) for citation in citations],
            "facts": [citation.fact for citation in citations if citation.fact],
            "findings": findings,
            "notes": notes,
            "severity": context.severity if context else None,
            "prose": procedure.prose,
        }
    )


def _claim(citation: Citation, result: str | None) -> dict[str, Any]:
    item = citation.item
    if item is not None:
        item = clip(item) if type(item) is str else show(item)
    return {
        "claim": clip(citation.sentence, 4000) or None,
        "form": citation.form,
        "field": clip(citation.absent or citation.field) or None,
        "item": item,
        "path": citation.path,
        "cited": citation.recorded if citation.is_copy else citation.cited,
        "recorded": citation.recorded,
        "result": result or ("grounded" if citation.fact else "checker_error"),
    }
