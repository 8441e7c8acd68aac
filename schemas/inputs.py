"""The events that come in. Times are epoch milliseconds."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from claimledger.schemas.limits import MAX_ATTEMPTS, MAX_ID_LENGTH
from claimledger.schemas.position import Position, digest
from claimledger.schemas.verdict import Frozen


def _milliseconds(value: object) -> object:
    if isinstance(value, str) and not value.isdigit():
        try:
            value = datetime.fromisoformat(value)
        except ValueError:
            raise ValueError("is neither epoch milliseconds nor an ISO 8601 time") from None
    if isinstance(value, datetime):
        return round(value.replace(tzinfo=value.tzinfo or UTC).timestamp() * 1000)
    return value


Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH)]
Count = Annotated[int, Field(ge=0, le=10**12)]
Seconds = Annotated[float, Field(ge=0, le=10**9)]
Time = Annotated[int, BeforeValidator(_milliseconds), Field(ge=0, le=10**13)]


class Run(Frozen):
    """What one query of a pipeline found. A large run sends its ids over several events, each with the same `found`."""

    run_id: Id
    pipeline: Id
    found: Count
    record_ids: list[Id] | None = None
    error: str | None = None
    deadline_seconds: Seconds | None = None
    every_seconds: Seconds | None = None
    rejudges: Id | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_failed_query_found_nothing(cls, fields: object) -> object:
        if isinstance(fields, dict) and fields.get("error") and fields.get("found") is None:
            return {**fields, "found": 0}
        return fields


class Record(Frozen):
    """One alert. `payload` is opaque text, so that no schema can reject it."""

    run_id: Id
    record_id: Id
    procedure_id: Id
    procedure_version: Id | None = None
    payload: str
    site: str | None = None
    subject: str | None = None
    url: str | None = None
    rejudges: Id | None = None

    def digest(self) -> str:
        """Covers what decides the verdict."""
        return digest(self.procedure_id, self.procedure_version or "", self.payload)


class Response(Frozen):
    """What the model said about one record, or why the call failed. `response` is opaque text."""

    run_id: Id
    record_id: Id
    response: str | None = None
    error: str | None = None
    attempt: Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)] = 1
    final: bool = True
    procedure_digest: str | None = None
    model: str | None = None
    input_tokens: Count | None = None
    output_tokens: Count | None = None

    def digest(self) -> str:
        """Covers what decides the verdict."""
        return digest(self.response or "", self.error or "", self.procedure_digest or "")


class Review(Frozen):
    """A person's decision on a verdict. `verdict_position`, where known, saves the search for that verdict."""

    verdict_id: Id
    reviewer: Id
    decision: str
    verdict: str | None = None
    note: str | None = None
    flag_correct: bool | None = None
    review_id: Id | None = None
    reviewed_at: Time | None = None
    verdict_position: Position | None = None


class ProcedureEvent(Frozen):
    """A step in a procedure's life.

    `published` needs `text`. `tested` needs `digest` and `outcome`. `disabled` and `enabled` need `procedure_id`, and
    concern one `version` or, without it, the whole procedure.
    """

    action: Literal["published", "tested", "disabled", "enabled"]
    by: str = ""
    procedure_id: Id | None = None
    version: Id | None = None
    text: str | None = None
    digest: str | None = None
    outcome: Literal["passed", "failed", "could_not_run"] | None = None
    model: str | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _has_what_the_action_needs(self) -> Self:
        needs = {"published": ["text"], "tested": ["digest", "outcome"]}.get(self.action, ["procedure_id"])
        if missing := [name for name in needs if getattr(self, name) is None]:
            raise ValueError(f"the action {self.action} needs {' and '.join(missing)}")
        return self


class Acknowledgement(Frozen):
    """Someone has seen a run's gap or failure or, without `run_id`, a pipeline's silence, as of `revision`."""

    run_id: Id | None = None
    pipeline: Id | None = None
    revision: Count | None = None
    by: Id
    note: str

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.run_id is None and self.pipeline is None:
            raise ValueError("needs run_id or pipeline")
        return self
