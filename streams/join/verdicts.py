"""Turns the join's decisions into verdicts. This is where `verify` is called."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple, Self

from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.outputs import Kind, VerdictEvent
from claimledger.schemas.verdict import Finding, Verdict, unjudged
from claimledger.streams.catalog import Catalog
from claimledger.streams.engine.agent import Item
from claimledger.streams.join.pair import RECORD, Decision, Ref, topic_of
from claimledger.validators import VERSION, Procedure
from claimledger.validators.pairs import no_record, no_response, verify_pair, with_finding

_DISPUTED: Final = Finding(code="conflicting_event", message="Events with different content claim this record.")


class Job(NamedTuple):
    """A decision in the outbox, with all that another worker needs to carry it out."""

    decision: Decision
    run_id: str
    record_id: str
    procedure_id: str | None
    procedure_version: str | None
    problem: tuple[str, str] | None
    """The code and message of why the procedure cannot be used."""
    run_began: int
    rejudges: str | None
    deadline: int

    @classmethod
    def load(cls, stored: list[Any]) -> Self:
        decision = Decision(*stored[0])
        refs = {name: Ref(*ref) for name in ("record", "response", "other") if (ref := getattr(decision, name))}
        return cls(decision._replace(**refs), *stored[1:])  # type: ignore[arg-type]

    def refs(self) -> list[tuple[int, Ref]]:
        """The record and the response that it concerns, with their slots."""
        slots = ((RECORD, self.decision.record), (self.decision.attempt or RECORD, self.decision.response))
        return [(slot, ref) for slot, ref in slots if ref]


def make_verdict(
    job: Job, contents: Mapping[str, Item], catalog: Catalog, now: int, fault: str | None = None
) -> VerdictEvent:
    """With `fault`, the checks are not run again: the verdict says why they failed."""
    decision = job.decision
    slot = decision.attempt or RECORD
    record: Record | None = _event(contents, RECORD, decision.record)
    response: Response | None = _event(contents, slot, decision.response)
    procedure = catalog.get(job.procedure_id or "", job.procedure_version or "")
    kind, verdict = _conclusion(job, procedure, record, response, fault)
    fields = {
        **verdict.__dict__,
        "verdict_id": decision.verdict_id,
        "kind": kind,
        "run_id": job.run_id,
        "record_id": job.record_id,
        "attempt": decision.attempt,
        "procedure_id": job.procedure_id,
        "procedure_version": job.procedure_version,
        "procedure_digest": procedure.digest if procedure else None,
        "supersedes": decision.supersedes,
        "superseded_by": decision.superseded_by,
        "rank": decision.rank,
        "verifier_version": VERSION,
        "judged_at": now,
        "run_began_at": job.run_began,
        "rejudges": job.rejudges,
    }
    for name, at, ref in (
        ("record", RECORD, decision.record),
        ("response", slot, decision.response),
        ("event", slot, decision.other),
    ):
        if ref:
            fields[f"{name}_digest"] = ref.digest
            fields[f"{name}_position"] = {
                "topic": topic_of(at),
                "partition": ref[1],
                "offset": ref[2],
                "timestamp": ref[3],
            }
    if record:
        fields |= {"site": record.site, "subject": record.subject, "url": record.url}
        fields["rejudges"] = record.rejudges or job.rejudges
    if response and decision.reason == "answer":
        fields |= {
            "model": response.model,
            "input_tokens": response.input_tokens,
            "output_tokens": response.output_tokens,
        }
        if not response.final and verdict.findings:
            fields["held_until"] = job.deadline
    return VerdictEvent.model_validate(fields)


def _conclusion(
    job: Job, procedure: Procedure | None, record: Record | None, response: Response | None, fault: str | None
) -> tuple[Kind, Verdict]:
    decision, text = job.decision, response.response if response else None
    problems = [Finding(code=job.problem[0], message=job.problem[1])] if job.problem else []
    if decision.other:
        return "conflict", unjudged(_conflict(decision, decision.other))
    if decision.reason == "timeout":
        return "timeout", _timeout(decision, text, problems)
    if decision.reason == "disabled":
        return "error", unjudged(*problems, response=text)
    if fault:
        return "answer", unjudged(Finding(code="checker_error", message=f"The check failed: {fault}."), response=text)
    if not (record and response and procedure):
        why = "The record or the response can no longer be read from Kafka."
        return "error", unjudged(Finding(code="unreadable_event", message=why), response=text)
    verdict = verify_pair(procedure, record.payload, response)
    kind: Kind = "error" if any(finding.code == "model_error" for finding in verdict.findings) else "answer"
    return kind, with_finding(verdict, _DISPUTED) if decision.disputed else verdict


def _event(contents: Mapping[str, Item], slot: int, ref: Ref | None) -> Any:
    item = contents.get(ref.place(slot)) if ref else None
    return item.event if item else None


def _timeout(decision: Decision, text: str | None, problems: list[Finding]) -> Verdict:
    if decision.record is None:
        return no_record(text)
    if decision.response is None:
        return unjudged(*no_response().findings, *problems)
    return unjudged(*problems, response=text)


def _conflict(decision: Decision, other: Ref) -> Finding:
    slot, first = (decision.attempt, decision.response) if decision.attempt else (RECORD, decision.record)
    what = f"responses for attempt {slot}" if slot else "records"
    places = " and ".join(ref.place(slot) for ref in (first, other) if ref)
    advice = "`claimledger resend POSITION --show` prints one; without --show, it makes that one stand."
    message = f"Two {what} have this identity and different content: {places}. {advice}"
    return Finding(code="conflicting_event", message=message)
