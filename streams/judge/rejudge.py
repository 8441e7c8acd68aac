"""A stored run under another version of its procedure, and which verdicts moved. Pure."""

from collections.abc import Mapping, Sequence
from typing import Final, Literal

from claimledger.schemas.inputs import Record, Run
from claimledger.schemas.verdict import Frozen, Verdict
from claimledger.streams.judge.stored_run import StoredRun
from claimledger.validators import Procedure

_NO_ANSWER: Final = frozenset({"model_error", "no_response"})


class Side(Frozen):
    """A verdict in brief."""

    verdict: str
    model_verdict: str | None
    severity: str | None
    findings: list[str]
    verdict_id: str | None
    version: str | None


class Move(Frozen):
    """One record, old beside new. A call that failed says nothing of the new version, so it is `not_judged`."""

    record_id: str
    change: Literal["moved", "same", "not_judged"]
    old: Side | None
    new: Side | None
    reviewer_verdict: str | None


def new_run(
    stored: StoredRun, records: Sequence[Record], procedure: Procedure, run_id: str
) -> tuple[Run, list[Record]]:
    """It stays in the old run's pipeline, and says nothing of when the pipeline's next run is due."""
    old = stored.declared
    run = Run(
        run_id=run_id,
        pipeline=old.pipeline if old else "rejudge",
        found=len(records),
        deadline_seconds=old.deadline_seconds if old else None,
        rejudges=stored.run_id,
    )
    changes = {"run_id": run_id, "procedure_version": procedure.version, "rejudges": stored.run_id}
    return run, [record.model_copy(update=changes) for record in records]


def moves(stored: StoredRun, records: Sequence[Record], verdicts: Mapping[str, Verdict]) -> list[Move]:
    """A verdict has moved when its working verdict or its severity differs, or when there was none before."""
    found = []
    for record_id in sorted(record.record_id for record in records):
        old, new = _side(stored.verdicts.get(record_id)), _side(verdicts.get(record_id))
        review = stored.reviews.get(record_id)
        found.append(
            Move(
                record_id=record_id,
                change=_change(old, new),
                old=old,
                new=new,
                reviewer_verdict=review.verdict if review else None,
            )
        )
    return found


def _change(old: Side | None, new: Side | None) -> Literal["moved", "same", "not_judged"]:
    if new is None or _NO_ANSWER.intersection(new.findings):
        return "not_judged"
    return "same" if old and (old.verdict, old.severity) == (new.verdict, new.severity) else "moved"


def _side(verdict: Verdict | None) -> Side | None:
    if verdict is None:
        return None
    return Side(
        verdict=verdict.verdict,
        model_verdict=verdict.model_verdict,
        severity=verdict.severity,
        findings=list(dict.fromkeys(finding.code for finding in verdict.findings)),
        verdict_id=getattr(verdict, "verdict_id", None),
        version=getattr(verdict, "procedure_version", None),
    )
