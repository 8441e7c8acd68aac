"""Turns a reviewed verdict into a task, so that a fix can be replayed on the very case that went wrong."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.validators import Procedure, verify
from claimledger.validators.record.hidden import Hidden
from claimledger.validators.record.view import View

PLACEHOLDER: Final = "[withheld]"


@dataclass(frozen=True)
class Label:
    expect: str
    group: str
    verdict: str | None = None


ESCAPED: Final = Label("requires_investigation", "escaped")


class NoLabelError(Exception):
    """The reviews do not say what the gate should have done."""


def label_from(event: VerdictEvent, reviews: Sequence[ReviewOutcome]) -> Label:
    """The label on which all reviewers who give one agree."""
    labels = {label for review in reviews if (label := _label(event, review))}
    if not labels:
        raise NoLabelError("the review agrees with the model, but does not say whether the flag was right")
    if len(labels) > 1:
        raise NoLabelError("the reviewers disagree")
    return labels.pop()


def _label(event: VerdictEvent, review: ReviewOutcome) -> Label | None:
    agrees = review.decision == "agree"
    if event.status == "verified":
        if agrees:
            return Label("verified", "confirmed", review.verdict)
        return Label(ESCAPED.expect, ESCAPED.group, review.verdict)
    if review.flag_correct or not agrees:
        return Label("requires_investigation", "caught", review.verdict)
    return None if review.flag_correct is None else Label("verified", "false_alarm", review.verdict)


def task_line(event: VerdictEvent, label: Label, record: str, response: str) -> str:
    """Record and response go in as text, so that they are replayed exactly as they were judged."""
    task = {
        "id": event.verdict_id,
        "note": f"{event.record_id} in run {event.run_id}, {event.procedure_id} version {event.procedure_version}",
        "group": label.group,
        "expect": label.expect,
        "verdict": label.verdict,
        "record": record,
        "response": response,
    }
    return json.dumps({key: value for key, value in task.items() if value is not None}) + "\n"


def without_withheld(procedure: Procedure, record: str) -> str:
    """The record with a placeholder for whatever is withheld or outside `fields`. Raises as `View` does."""
    view = View(record, procedure.fields, procedure.withheld, max_items=None)
    return json.dumps(_replaced(view.root.value), ensure_ascii=False) if view.hides else record


def replays_alike(procedure: Procedure, record: str, redacted: str, response: str) -> bool:
    """False when a finding rests on a withheld value, as a denial or a planted instruction may."""
    if redacted == record:
        return True
    whole, part = (verify(procedure, each, response).findings for each in (record, redacted))
    return {finding.code for finding in whole} == {finding.code for finding in part}


def _replaced(value: Any) -> Any:
    if isinstance(value, Hidden):
        return PLACEHOLDER
    if isinstance(value, dict):
        return {key: _replaced(each) for key, each in value.items()}
    return [_replaced(each) for each in value] if isinstance(value, list) else value
