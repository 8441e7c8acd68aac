"""A procedure's fixtures, marked against their known verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from claimledger.schemas.inputs import ProcedureEvent, Response
from claimledger.schemas.verdict import Verdict
from claimledger.validators.json_text import as_text
from claimledger.validators.pairs import verify_pair
from claimledger.validators.procedure import Procedure
from claimledger.validators.settings import Fixture

Outcome = Literal["passed", "failed", "could_not_run"]


@dataclass(frozen=True)
class Mark:
    """How one fixture went."""

    name: str
    outcome: Outcome
    expected: str
    verdict: Verdict
    attempts: int


def payload(fixture: Fixture) -> str:
    return as_text(fixture.record, "fixture's record")


def mark(procedure: Procedure, fixture: Fixture, response: Response) -> Mark:
    """A fixture passes when the working verdict is the known one: the right verdict on a false citation fails.

    Without an answer under this very text nothing was learnt, even where "Requires investigation" is expected.
    """
    verdict = verify_pair(procedure, payload(fixture), response)
    expected = procedure.spelling(fixture.verdict) or fixture.verdict
    outcome: Outcome = "passed" if verdict.verdict == expected else "failed"
    if any(finding.code in ("model_error", "procedure_mismatch", "checker_error") for finding in verdict.findings):
        outcome = "could_not_run"
    return Mark(fixture.name, outcome, expected, verdict, response.attempt)


def tested(procedure: Procedure, marks: Sequence[Mark], model: str, by: str) -> ProcedureEvent:
    """The result as an event. The digest binds it to the whole text, fixtures included."""
    if not marks or [each.name for each in marks] != [fixture.name for fixture in procedure.fixtures]:
        raise ValueError("a result needs one mark for each fixture")
    failed = [each.name for each in marks if each.outcome == "failed"]
    not_run = [each.name for each in marks if each.outcome == "could_not_run"]
    note = f"{len(marks) - len(failed) - len(not_run)} of {len(marks)} fixtures passed."
    for label, names in (("Failed", failed), ("Could not run", not_run)):
        note += f" {label}: {', '.join(names)[:1000]}." if names else ""
    return ProcedureEvent(
        action="tested",
        by=by,
        procedure_id=procedure.id,
        version=procedure.version,
        digest=procedure.digest,
        outcome="failed" if failed else "could_not_run" if not_run else "passed",
        model=model,
        note=note,
    )
