"""The events that go out. Times are epoch milliseconds."""

from typing import Literal

from pydantic import Field

from claimledger.schemas.position import Position
from claimledger.schemas.verdict import Frozen, Verdict

Kind = Literal["answer", "error", "timeout", "conflict", "unreadable"]
State = Literal["in_flight", "lagging", "complete", "gap", "quiet", "failed", "undeclared", "silent"]
Stage = Literal["declared", "record", "response", "procedure", "model_error", "conflict"]
"""Where a missing id was last seen: only in the run event; as a record with no response; as a response with no
record; as a pair with no procedure in force; as a failed model call; as conflicting events."""


class VerdictEvent(Verdict):
    """A verdict, with what it is about and what it was made from."""

    verdict_id: str
    kind: Kind
    run_id: str | None = None
    record_id: str | None = None
    attempt: int | None = None
    procedure_id: str | None = None
    procedure_version: str | None = None
    procedure_digest: str | None = None
    supersedes: list[str] = Field(default_factory=list)
    superseded_by: str | None = None
    """Set when it was outranked before it was made, as a first attempt that arrives after the second."""
    rank: int = 0
    """Of one record's verdicts, the highest rank stands. 0 stands alone: it neither outranks nor is outranked."""
    held_until: int | None = None
    """A retry may follow, so reviewers need not look before this time."""
    cut: bool = False
    """Long texts and lists were shortened to fit in a message. The input topics hold them whole."""
    verifier_version: str = ""
    judged_at: int = 0
    run_began_at: int | None = None
    rejudges: str | None = None
    site: str | None = None
    subject: str | None = None
    url: str | None = None
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    record_digest: str | None = None
    record_position: Position | None = None
    response_digest: str | None = None
    response_position: Position | None = None
    event_digest: str | None = None
    event_position: Position | None = None
    """The event that was unreadable, late or in conflict with an earlier one."""

    @property
    def topic(self) -> str:
        """The topic that it belongs on."""
        return "verified" if self.status == "verified" else "requires-investigation"


class Missing(Frozen):
    """A record that was found and not judged."""

    record_id: str
    stage: Stage


class Reconciliation(Frozen):
    """Found against judged, for one run or for a pipeline's window. The highest `revision` wins.

    A revision belongs to a `run_id`; to a `pipeline`'s silence, when `run_id` is null; or to a pipeline's window.
    `verified` and `requires_investigation` add up to `judged`.
    """

    kind: Literal["run", "window"]
    run_id: str | None = None
    pipeline: str | None = None
    state: State | None = None
    """For a window: the worst state among its runs; with no runs, `silent` if one was due, else null."""
    revision: int
    final: bool = False
    as_of: int
    found: int = 0
    received: int = 0
    judged: int = 0
    verified: int = 0
    requires_investigation: int = 0
    gap: int = 0
    missing: list[Missing] = Field(default_factory=list)
    unexpected: list[str] = Field(default_factory=list)
    unexpected_count: int = 0
    cut: bool = False
    """`missing` or `unexpected` is longer than shown."""
    by_count: bool = False
    """The run declared no ids, so it was compared by count."""
    detail: str | None = None
    window_start: int
    window_end: int
    began_at: int | None = None
    """When the run began. For a window or a silence: when the pipeline's latest run did."""
    deadline_at: int | None = None
    every_seconds: float | None = None
    rejudges: str | None = None
    runs: int = 0
    """For a window: how many runs began in it."""


class ReviewOutcome(Frozen):
    """A review, accepted or refused, bound to the procedure version that made the verdict."""

    review_id: str
    verdict_id: str
    reviewer: str
    decision: str
    status: Literal["accepted", "refused"]
    reason: str | None = None
    verdict: str | None = None
    """What the reviewer holds to be right, in the procedure's spelling; for `agree`, the model's verdict."""
    model_verdict: str | None = None
    verdict_status: str | None = None
    note: str | None = None
    flag_correct: bool | None = None
    reviewed_at: int
    run_id: str | None = None
    record_id: str | None = None
    site: str | None = None
    rejudges: str | None = None
    procedure_id: str | None = None
    procedure_version: str | None = None
    by_author: bool = False
    review_position: Position
