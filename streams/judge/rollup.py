"""One record about a subject, made from their verified verdicts. Pure."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, Final

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Record, Run
from claimledger.schemas.limits import MAX_TEXT_BYTES
from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.schemas.position import digest
from claimledger.validators import Procedure
from claimledger.validators.record.paths import parse

_RUN_PREFIX: Final = "rollup:"


def evidence(standing: Iterable[tuple[VerdictEvent, Sequence[ReviewOutcome]]]) -> list[VerdictEvent]:
    """Of standing verdicts with their reviews, those that may be cited, oldest first.

    An alert that several runs found counts once, by its latest verdict, and not at all if that is not verified or
    if a reviewer overrode any. Rejudges would count an alert twice, and so would earlier rollups.
    """
    latest: dict[tuple[str | None, str | None], VerdictEvent] = {}
    overridden = set()
    for event, reviews in standing:
        if event.rejudges or (event.run_id or "").startswith(_RUN_PREFIX) or event.kind != "answer":
            continue
        alert = (event.procedure_id, event.record_id)
        latest[alert] = max(event, latest.get(alert, event), key=_age)
        if any(review.decision == "override" and review.verdict != event.verdict for review in reviews):
            overridden.add(alert)
    cited = [event for alert, event in latest.items() if event.status == "verified" and alert not in overridden]
    return sorted(cited, key=_age)


def payload(subject: str, since: int, until: int, verdicts: Sequence[VerdictEvent]) -> dict[str, Any]:
    """Only what code wrote or proved goes in. An earlier model's sentences would otherwise pass for facts."""
    return {
        "subject": subject,
        "since": _iso(since),
        "until": _iso(until),
        "total": len(verdicts),
        "by_verdict": dict(Counter(event.verdict for event in verdicts)),
        "by_procedure": dict(Counter(event.procedure_id for event in verdicts)),
        "verdicts": [_item(event) for event in verdicts],
    }


def floor_of(procedure: Procedure) -> int:
    """The fewest verdicts that it can judge. Raises ClaimledgerError if it does not take them as evidence."""
    if not procedure.evidence or (parse(procedure.evidence.items) or ("",))[0] != "verdicts":
        raise ClaimledgerError(
            f"{procedure.id} is no rollup procedure: it needs `evidence: {{items: verdicts, id: id}}`. "
            "`claimledger rollup --sample` prints one"
        )
    return max(1, procedure.evidence.floor)


def rollup_run(procedure: Procedure, content: dict[str, Any]) -> tuple[Run, Record]:
    """The run's id follows from the content, so the same rollup again pays for nothing."""
    text = json.dumps(content, ensure_ascii=False)
    if len(text.encode(errors="backslashreplace")) > MAX_TEXT_BYTES:
        raise ClaimledgerError(
            f"{content['total']:,} verdicts make a record of over {MAX_TEXT_BYTES:,} bytes: choose a shorter window"
        )
    run_id = _RUN_PREFIX + digest(procedure.digest, text)[:16]
    record = Record(
        run_id=run_id,
        record_id=content["subject"],
        procedure_id=procedure.id,
        procedure_version=procedure.version,
        payload=text,
        subject=content["subject"],
    )
    return Run(run_id=run_id, pipeline="rollup", found=1), record


def _item(event: VerdictEvent) -> dict[str, Any]:
    item = {
        "id": event.verdict_id,
        "procedure": event.procedure_id,
        "record_id": event.record_id,
        "judged_at": _iso(event.judged_at),
        "site": event.site,
        "verdict": event.verdict,
        "severity": event.severity,
        "facts": event.facts,
    }
    return {key: value for key, value in item.items() if value is not None}


def _age(event: VerdictEvent) -> tuple[int, str]:
    return event.judged_at, event.verdict_id


def _iso(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
