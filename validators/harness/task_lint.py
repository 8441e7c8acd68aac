"""Rejects tasks that would measure their own mistakes, and finds what two sets share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from claimledger.schemas.verdict import REQUIRES_INVESTIGATION
from claimledger.validators.harness.task import Task, folded, plain_text

_EXPECTATIONS = ("verified", "requires_investigation")


@dataclass(frozen=True)
class Rejected:
    task: str
    reason: str


@dataclass(frozen=True)
class Overlap:
    """Of this set's tasks, those that another set holds too, whole or in part."""

    same_task: list[str]
    same_record: list[str]
    same_response: list[str]
    shared_groups: list[str]


def lint_tasks(
    tasks: Sequence[Task], verdicts: Sequence[str], allow_unlabelled: bool = False
) -> tuple[list[Task], list[Rejected]]:
    """Split tasks into the usable and the rejected. Of duplicates the first stays, unless their labels disagree."""
    known = {folded(verdict) for verdict in [*verdicts, REQUIRES_INVESTIGATION]}
    rejected = []
    alike: dict[tuple[str, str], list[Task]] = defaultdict(list)
    for task in tasks:
        if reason := _defect(task, known, allow_unlabelled):
            rejected.append(Rejected(task.name, reason))
        else:
            alike[task.identity].append(task)
    usable = []
    for first, *repeats in alike.values():
        if any(_disagree(first, repeat) for repeat in repeats):
            rejected += [Rejected(each.name, "a duplicate has another label") for each in (first, *repeats)]
        else:
            usable.append(first)
            rejected += [Rejected(repeat.name, f"a duplicate of {first.name}") for repeat in repeats]
    return usable, rejected


def overlap(tasks: Sequence[Task], others: Sequence[Task]) -> Overlap:
    identities = {task.identity for task in others}
    records = {task.record_digest for task in others}
    responses = {task.response_digest for task in others}
    return Overlap(
        same_task=[task.name for task in tasks if task.identity in identities],
        same_record=[task.name for task in tasks if task.record_digest in records],
        same_response=[task.name for task in tasks if task.response_digest in responses],
        shared_groups=sorted({task.group for task in tasks if task.group} & {task.group or "" for task in others}),
    )


def _defect(task: Task, verdicts: set[str], allow_unlabelled: bool) -> str | None:
    if task.expect is None and not allow_unlabelled:
        return "it has no expect"
    if task.expect is not None and task.expect not in _EXPECTATIONS:
        return f"expect is {task.expect!r}, not verified or requires_investigation"
    if task.verdict is not None and folded(task.verdict) not in verdicts:
        return f"the verdict {task.verdict!r} is not in the procedure"
    if not task.record.lstrip().startswith("{"):
        return "the record is not a JSON object"
    held = folded(plain_text(task.record)) if task.forbidden else ""
    for number, forbidden in enumerate(task.forbidden, start=1):
        if folded(forbidden) in held:  # named by its place, since the value may be a withheld one
            return f"the record itself holds forbidden string {number}, so a true answer could say it"
    return None


def _disagree(one: Task, other: Task) -> bool:
    verdicts = {folded(task.verdict) for task in (one, other) if task.verdict}
    return one.expect != other.expect or len(verdicts) > 1
