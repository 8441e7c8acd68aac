"""Whether a review counts. Pure."""

from typing import Any

from claimledger.schemas.inputs import Review
from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.verdict import REQUIRES_INVESTIGATION
from claimledger.validators import Procedure

_NOTE_CHARACTERS = 100_000


def outcome_of(
    review: Review, position: Position, verdict: VerdictEvent | None, procedure: Procedure | None
) -> ReviewOutcome:
    """`procedure` is the version that made the verdict, and `verdict` is None when it was never found."""
    held, reason = _held(review, verdict, procedure) if verdict else (None, "No verdict with this id was published.")
    about: dict[str, Any] = {}
    if verdict:
        names = ("run_id", "record_id", "site", "rejudges", "procedure_id", "procedure_version", "model_verdict")
        about = {name: _short(getattr(verdict, name)) for name in names} | {"verdict_status": verdict.status}
    authors = {_folded(author) for author in procedure.authors} if procedure else set()
    return ReviewOutcome(
        review_id=review.review_id or str(position),
        verdict_id=review.verdict_id,
        reviewer=review.reviewer,
        decision=review.decision[:100],
        status="refused" if reason else "accepted",
        reason=reason,
        verdict=_short(review.verdict) if reason else held,
        note=review.note and review.note[:_NOTE_CHARACTERS],
        flag_correct=review.flag_correct,
        reviewed_at=position.timestamp if review.reviewed_at is None else review.reviewed_at,
        by_author=_folded(review.reviewer) in authors,
        review_position=position,
        **about,
    )


def _held(review: Review, verdict: VerdictEvent, procedure: Procedure | None) -> tuple[str | None, str | None]:
    """The verdict that the reviewer holds to be right, or else the reason for refusing the review."""
    allowed = dict.fromkeys([*(procedure.verdicts if procedure else ()), REQUIRES_INVESTIGATION])
    spelling = {_folded(each): each for each in allowed}
    choices = ", ".join(allowed)
    if review.decision == "agree":
        if verdict.model_verdict is None:
            return None, f"The model gave no verdict to agree with. Override it with one of: {choices}."
        if review.verdict and _folded(review.verdict) != _folded(verdict.model_verdict):
            return None, "The review agrees with the model, but names another verdict."
        named = verdict.model_verdict
    elif review.decision == "override":
        named = review.verdict or ""
    else:
        return None, "The decision should be agree or override."
    if held := spelling.get(_folded(named)):
        return held, None
    return None, f"The verdict is off the vocabulary, which is: {choices}."


def _folded(text: str) -> str:
    return text.strip().casefold()


def _short(text: str | None) -> str | None:
    return text and text[:2000]
