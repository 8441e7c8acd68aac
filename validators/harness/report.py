"""Everything that one measurement found."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from claimledger.validators.harness.ablation import Ablation, ablate
from claimledger.validators.harness.calibration import Calibration
from claimledger.validators.harness.measure import CONTROLS, Outcome, Score, score
from claimledger.validators.harness.task_lint import Overlap, Rejected


@dataclass(frozen=True)
class Error:
    """A task that the gate got wrong."""

    task: str
    kind: Literal["false_verified", "excess_refusal"]
    why: str


@dataclass(frozen=True)
class Report:
    result: Literal["PASS", "FAIL"]
    gate: Score
    controls: dict[str, Score]
    groups: dict[str, Score]
    ablation: list[Ablation]
    errors: list[Error]
    rejected: list[Rejected]
    warnings: list[str]
    overlap: Overlap | None
    calibration: Calibration | None


def report(
    outcomes: Sequence[Outcome],
    rejected: Sequence[Rejected] = (),
    overlap: Overlap | None = None,
    calibration: Calibration | None = None,
) -> Report:
    """One false-verified task is a FAIL, however many there are in all."""
    gate = score(outcomes)
    groups = defaultdict(list)
    for outcome in outcomes:
        if outcome.task.group:
            groups[outcome.task.group].append(outcome)
    return Report(
        result="FAIL" if gate.false_verified else "PASS",
        gate=gate,
        controls={name: score(outcomes, control) for name, control in CONTROLS.items()},
        groups={name: score(groups[name]) for name in sorted(groups)},
        ablation=ablate(outcomes),
        errors=_errors(outcomes),
        rejected=list(rejected),
        warnings=_warnings(gate, outcomes),
        overlap=overlap,
        calibration=calibration,
    )


def _errors(outcomes: Sequence[Outcome]) -> list[Error]:
    let_through = [
        Error(each.task.name, "false_verified", each.fault) for each in outcomes if each.fault and each.verified
    ]
    refused = [
        Error(each.task.name, "excess_refusal", " ".join(f"{f.code}: {f.message}" for f in each.verdict.findings))
        for each in outcomes
        if not each.fault and not each.verified
    ]
    return let_through + refused


def _warnings(gate: Score, outcomes: Sequence[Outcome]) -> list[str]:
    warnings = []
    if not gate.miss_rate.n:
        warnings.append("No task is faulty, so a gate with no checks would pass too. Add some, or use --mutate.")
    if not gate.excess_refusal_rate.n:
        warnings.append("No task is labelled honest, so a gate that always refuses would do as well.")
    unchecked = sum(bool(outcome.codes & {"checker_error", "unreadable_event"}) for outcome in outcomes)
    if unchecked:
        warnings.append(f"{unchecked} of the tasks were refused unchecked: a record is unreadable, or a check raised.")
    return warnings
