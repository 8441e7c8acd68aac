"""The row that each event becomes. Pure. No row holds a withheld value, or bytes that could not be read."""

import json
import math
import re
from collections.abc import Callable
from typing import Any, Final

from claimledger.ledger.database import Row
from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Acknowledgement, ProcedureEvent, Record, Response, Review, Run
from claimledger.schemas.outputs import Reconciliation, ReviewOutcome, VerdictEvent
from claimledger.schemas.position import digest
from claimledger.schemas.verdict import Frozen
from claimledger.streams.catalog import Catalog
from claimledger.streams.kafka import Message
from claimledger.validators.json_text import dump

TABLE_OF: Final = {
    "runs": "runs",
    "records": "records",
    "responses": "responses",
    "procedures": "procedures",
    "reviews": "reviews",
    "acknowledgements": "acknowledgements",
    "verified": "verdicts",
    "requires-investigation": "verdicts",
    "reconciliation": "reconciliations",
    "review-outcomes": "review_outcomes",
}
"""By topic."""

_INDEX: Final = re.compile(r"\[\d+\]")
_MOST_WORDS: Final = 4000
"""Characters of one verdict that a search looks at."""


def row_of(message: Message, event: Frozen, catalog: Catalog) -> Row:
    row = _record(event, message.timestamp, catalog) if isinstance(event, Record) else _ROW_OF[type(event)](event)
    return row | place_of(message)


def place_of(message: Message) -> Row:
    return {"at": message.timestamp, "partition": message.partition, "offset": message.offset}


def _record(record: Record, at: int, catalog: Catalog) -> Row:
    """Only its procedure says what is withheld, so until that is certain nothing of the payload is kept."""
    procedure = catalog.resolve(record.procedure_id, record.procedure_version, at).procedure
    if procedure and not record.procedure_version and "fixtures" in catalog.standing(procedure):
        procedure = None  # another version may yet be the first to come into force
    try:
        view = _json(procedure.view(record.payload)) if procedure else ""
    except UnreadableError:
        view = ""
    return {
        "run_id": record.run_id,
        "record_id": record.record_id,
        "procedure_id": record.procedure_id,
        "procedure_version": procedure.version if procedure else record.procedure_version or "",
        "payload_digest": digest(record.payload),
        "view": view,
        "view_settled": int(procedure is not None),
    }


def _json(view: dict[str, Any]) -> str:
    if any(type(value) is float and not math.isfinite(value) for value in view.values()):
        return json.dumps(view)  # `dump`, which is quicker, would write NaN and Infinity as null
    return dump(view)


def _run(run: Run) -> Row:
    return {
        "run_id": run.run_id,
        "pipeline": run.pipeline,
        "found": run.found,
        "record_ids": run.record_ids or [],
        "error": run.error or "",
        "every_seconds": run.every_seconds,
        "rejudges": run.rejudges or "",
    }


def _response(response: Response) -> Row:
    return {
        "run_id": response.run_id,
        "record_id": response.record_id,
        "attempt": response.attempt,
        "digest": response.digest(),
        "model": response.model or "",
        "input_tokens": response.input_tokens,
        "output_tokens": response.output_tokens,
    }


def _procedure(event: ProcedureEvent) -> Row:
    return {"event": event.model_dump_json()}


def _verdict(event: VerdictEvent) -> Row:
    flags = event.findings + event.notes
    words = [event.verdict_id, event.run_id, event.record_id, event.site, event.subject, event.model_verdict]
    words += [f"{finding.code} {finding.field or ''} {finding.message}" for finding in event.findings]
    return {
        "verdict_id": event.verdict_id,
        "run_id": event.run_id or "",
        "record_id": event.record_id or "",
        "kind": event.kind,
        "status": event.status,
        "verdict": event.verdict,
        "model_verdict": event.model_verdict or "",
        "severity": event.severity or "",
        "attempt": event.attempt or 0,
        "rank": event.rank,
        "supersedes": event.supersedes,
        "superseded_by": event.superseded_by or "",
        "held_until": event.held_until or 0,
        "event_position": str(event.event_position or ""),
        "procedure_id": event.procedure_id or "",
        "procedure_version": event.procedure_version or "",
        "rejudges": event.rejudges or "",
        "site": event.site or "",
        "subject": event.subject or "",
        "findings": len(event.findings),
        "codes": [flag.code for flag in flags],
        "fields": [_INDEX.sub("[]", flag.field or "") for flag in flags],
        "message": event.findings[0].message if event.findings else "",
        "words": " ".join(filter(None, words + event.facts))[:_MOST_WORDS].casefold(),
        "event": event.model_dump_json(),
    }


def _review(review: Review) -> Row:
    return {"verdict_id": review.verdict_id, "reviewer": review.reviewer, "review_id": review.review_id or ""}


def _review_outcome(outcome: ReviewOutcome) -> Row:
    return {
        "verdict_id": outcome.verdict_id,
        "reviewer": outcome.reviewer,
        "review_id": outcome.review_id,
        "review_partition": outcome.review_position.partition,
        "review_offset": outcome.review_position.offset,
        "status": outcome.status,
        "reviewed_at": outcome.reviewed_at,
        "agrees": _agrees(outcome),
        "flag_correct": outcome.flag_correct,
        "by_author": outcome.by_author,
        "verdict_status": outcome.verdict_status or "",
        "procedure_id": outcome.procedure_id or "",
        "procedure_version": outcome.procedure_version or "",
        "site": outcome.site or "",
        "event": outcome.model_dump_json(),
    }


def _agrees(outcome: ReviewOutcome) -> bool | None:
    """None where the model gave no verdict to agree with, as after a timeout."""
    if outcome.model_verdict is None:
        return None
    return outcome.decision == "agree" or (outcome.verdict or "").casefold() == outcome.model_verdict.casefold()


def _reconciliation(event: Reconciliation) -> Row:
    lists = {"missing", "unexpected"}
    return {
        "about": "window" if event.kind == "window" else "run" if event.run_id else "silence",
        "name": event.run_id or event.pipeline or "",
        "window_start": event.window_start,
        "window_end": event.window_end,
        "revision": event.revision,
        "pipeline": event.pipeline or "",
        "state": event.state or "",
        "is_final": event.final,
        "rejudges": event.rejudges or "",
        "began_at": event.window_start if event.began_at is None else event.began_at,
        "found": event.found,
        "received": event.received,
        "judged": event.judged,
        "verified": event.verified,
        "gap": event.gap,
        "event": event.model_dump_json(exclude=lists),
        "lists": event.model_dump_json(include=lists),
    }


def _acknowledgement(event: Acknowledgement) -> Row:
    return {
        "about": "run" if event.run_id else "silence",
        "name": event.run_id or event.pipeline,
        "revision": event.revision,
        "event": event.model_dump_json(),
    }


_ROW_OF: Final[dict[type[Frozen], Callable[[Any], Row]]] = {
    Run: _run,
    Response: _response,
    ProcedureEvent: _procedure,
    VerdictEvent: _verdict,
    Review: _review,
    ReviewOutcome: _review_outcome,
    Reconciliation: _reconciliation,
    Acknowledgement: _acknowledgement,
}
