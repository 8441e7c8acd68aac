"""The API's routes that act. Who acts is whoever is signed in."""

import uuid
from typing import Annotated, Literal, Self

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from claimledger.ledger.results import Loss
from claimledger.ops.auth.access import Reviewer
from claimledger.ops.auth.person import Person
from claimledger.ops.server.backend import NotFoundError
from claimledger.ops.server.reading import TheLedger
from claimledger.schemas.inputs import Acknowledgement, Count, Id, Review

Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]

router = APIRouter()


class NewReview(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verdict_id: Id
    decision: Literal["agree", "override"]
    verdict: Id | None = Field(default=None, description="For `override`: the right verdict.")
    note: Note | None = None
    flag_correct: bool | None = Field(default=None, description="Was the finding right?")
    review_id: Id | None = Field(
        default=None, description="Give your own, and sending the review again changes nothing."
    )

    @model_validator(mode="after")
    def _an_override_names_a_verdict(self) -> Self:
        if self.decision == "override" and self.verdict is None:
            raise ValueError("an override needs a verdict")
        return self


class NewAcknowledgement(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run_id: Id | None = None
    pipeline: Id | None = Field(default=None, description="In place of `run_id`, for a pipeline's silence.")
    revision: Count | None = Field(default=None, description="The revision that you saw. By default, the latest.")
    note: Annotated[Note, Field(min_length=1)]
    by: Id | None = Field(default=None, description="Only with the home's own token.")

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.run_id is None) == (self.pipeline is None):
            raise ValueError("give either run_id or pipeline")
        return self


@router.post("/reviews", status_code=202, tags=["verdicts"])
def review(ledger: TheLedger, person: Reviewer, body: NewReview) -> Review:
    """Publishes a review. A worker accepts or refuses it, which then shows in the verdict's `review_history`."""
    if (position := ledger.position_of(body.verdict_id)) is None:
        raise NotFoundError(f"the ledger has no verdict {body.verdict_id!r}")
    fields = dict(body) | {"review_id": body.review_id or uuid.uuid4().hex}
    event = Review.model_validate(fields | {"reviewer": person.name, "verdict_position": position})
    ledger.send(event)
    return event


@router.post("/acknowledgements", status_code=202, tags=["runs"])
def acknowledge(ledger: TheLedger, person: Reviewer, body: NewAcknowledgement) -> Acknowledgement:
    """Clears the alert about a run or a silence, until it gets worse. The history stays."""
    if body.by is not None:
        _only_local(person, "name who acts")
    return ledger.acknowledge(Acknowledgement.model_validate(dict(body) | {"by": body.by or person.name}))


@router.get("/rebuild", include_in_schema=False)
def losses(ledger: TheLedger, person: Reviewer) -> list[Loss]:
    _only_local(person, "rebuild the ledger")
    return ledger.losses()


@router.post("/rebuild", status_code=202, include_in_schema=False)
def rebuild(ledger: TheLedger, person: Reviewer) -> None:
    """For `claimledger rebuild` alone, which has asked for the losses first."""
    _only_local(person, "rebuild the ledger")
    ledger.writer.empty()


def _only_local(person: Person, action: str) -> None:
    if not person.local:
        raise HTTPException(403, f"Only a command that runs with the home of `serve` may {action}.")
