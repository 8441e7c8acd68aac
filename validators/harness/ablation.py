"""What each check catches, and what it costs in honest answers.

A verdict lists all its findings, so a check is taken away by dropping its code from them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from claimledger.validators.harness.measure import Outcome, score


@dataclass(frozen=True)
class Ablation:
    code: str
    catches: int
    """Faulty answers with this finding."""
    costs: int
    """Honest answers with this finding."""
    false_verified_without: int
    excess_refusals_without: int


def ablate(outcomes: Sequence[Outcome]) -> list[Ablation]:
    """One row for each finding that occurred, the most needed first."""
    rows = [_without(code, outcomes) for code in {code for outcome in outcomes for code in outcome.codes}]
    return sorted(rows, key=lambda row: (-row.false_verified_without, -row.catches, row.code))


def _without(code: str, outcomes: Sequence[Outcome]) -> Ablation:
    flagged = [outcome for outcome in outcomes if code in outcome.codes]
    catches = sum(outcome.fault is not None for outcome in flagged)
    rest = score(outcomes, lambda outcome: outcome.codes <= {code})
    return Ablation(code, catches, len(flagged) - catches, rest.false_verified, rest.excess_refusals)
