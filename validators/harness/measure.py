"""Runs the gate over tasks, and counts its two errors beside those of three controls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from claimledger.schemas.verdict import Verdict
from claimledger.validators import Procedure, verify
from claimledger.validators.harness.intervals import rule_of_three, wilson
from claimledger.validators.harness.task import Task


@dataclass(frozen=True)
class Outcome:
    task: Task
    verdict: Verdict
    fault: str | None
    """Why the answer must not be verified. None for an honest one."""

    @property
    def verified(self) -> bool:
        return self.verdict.status == "verified"

    @property
    def codes(self) -> set[str]:
        return {finding.code for finding in self.verdict.findings}


@dataclass(frozen=True)
class Rate:
    count: int
    n: int
    rate: float | None
    interval: tuple[float, float] | None
    """Wilson, 95%."""
    rule_of_three: float | None
    """Only beside a zero."""

    @classmethod
    def of(cls, count: int, n: int) -> "Rate":
        return cls(count, n, count / n if n else None, wilson(count, n), None if count else rule_of_three(n))


@dataclass(frozen=True)
class Score:
    tasks: int
    false_verified: int
    excess_refusals: int
    false_verified_rate: Rate
    """Over all tasks: the headline."""
    excess_refusal_rate: Rate
    """Over the honest tasks."""
    miss_rate: Rate
    """False-verified over the faulty tasks alone, which adding honest tasks cannot improve."""


Gate = Callable[[Outcome], bool]
"""Whether an answer gets through."""

CONTROLS: dict[str, Gate] = {
    "always_refuse": lambda _outcome: False,
    "oracle": lambda outcome: outcome.fault is None,
    "no_checks": lambda _outcome: True,
}


def run(procedure: Procedure, task: Task) -> Outcome:
    verdict = verify(procedure, task.record, task.response)
    return Outcome(task, verdict, task.fault(verdict))


def score(outcomes: Sequence[Outcome], gate: Gate = lambda outcome: outcome.verified) -> Score:
    faulty = [outcome for outcome in outcomes if outcome.fault]
    honest = [outcome for outcome in outcomes if not outcome.fault]
    false_verified = sum(map(gate, faulty))
    excess_refusals = len(honest) - sum(map(gate, honest))
    return Score(
        tasks=len(outcomes),
        false_verified=false_verified,
        excess_refusals=excess_refusals,
        false_verified_rate=Rate.of(false_verified, len(outcomes)),
        excess_refusal_rate=Rate.of(excess_refusals, len(honest)),
        miss_rate=Rate.of(false_verified, len(faulty)),
    )
