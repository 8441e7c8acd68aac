"""Chooses the threshold of `responsive` from tasks."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimledger.schemas.errors import ClaimledgerError
from claimledger.validators.harness.measure import Outcome, Rate
from claimledger.validators.responsive import recorded_score

THIN_MARGIN = 0.1
_FEW_NEGATIVES = 30
_THRESHOLDS = [step / 100 for step in range(101)]


@dataclass(frozen=True)
class Point:
    threshold: float
    honest_through: int
    negatives_through: int


@dataclass(frozen=True)
class Calibration:
    threshold: float | None
    """The lowest, in steps of 0.01, that lets no negative through. None if there is none."""
    margin: float | None
    """From the highest negative score up to the lowest honest score that passes."""
    recall: Rate | None
    """The honest answers that pass at `threshold`."""
    highest_negative: float
    honest: int
    negatives: int
    curve: list[Point]
    warnings: list[str]


def calibrate(outcomes: Sequence[Outcome]) -> Calibration:
    """Only answers that every other check passes take part, since the threshold decides nothing for the rest."""
    honest: list[float] = []
    negatives: list[float] = []
    for outcome in outcomes:
        score = recorded_score(outcome.verdict)
        if score is not None and outcome.codes <= {"unresponsive"}:
            (negatives if outcome.fault else honest).append(score)
    if not honest or not negatives:
        raise ClaimledgerError(
            "Calibration needs honest and faulty tasks that hold a question and pass every other check."
            f" There are {len(honest)} honest and {len(negatives)} faulty ones."
        )
    curve = [Point(each, _through(honest, each), _through(negatives, each)) for each in _THRESHOLDS]
    best = next((point for point in curve if not point.negatives_through), None)
    passing = [score for score in honest if best and score >= best.threshold]
    margin = round(min(passing) - max(negatives), 4) if passing else None
    return Calibration(
        threshold=best.threshold if best else None,
        margin=margin,
        recall=Rate.of(len(passing), len(honest)) if best else None,
        highest_negative=max(negatives),
        honest=len(honest),
        negatives=len(negatives),
        curve=curve,
        warnings=_warnings(best, margin, len(negatives)),
    )


def _through(scores: list[float], threshold: float) -> int:
    return sum(score >= threshold for score in scores)


def _warnings(best: Point | None, margin: float | None, negatives: int) -> list[str]:
    if best is None:
        return ["No threshold stops every negative: one covers the whole question."]
    warnings = []
    if margin is None:
        warnings.append("The threshold that stops every negative stops every honest answer too.")
    elif margin < THIN_MARGIN:
        warnings.append(f"The margin is thin (under {THIN_MARGIN}): a slightly harder negative would get through.")
    if negatives < _FEW_NEGATIVES:
        warnings.append(
            f"Only {negatives} negatives set this threshold. Confirm it on tasks that it was not chosen on."
        )
    return warnings
