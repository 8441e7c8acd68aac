"""Which runs or verdicts a query is about. Times are epoch milliseconds: `since` is included and `until` is not."""

from typing import Annotated, Final, Literal

from pydantic import ConfigDict, Field

from claimledger.schemas.inputs import Time
from claimledger.schemas.outputs import Kind, State
from claimledger.schemas.verdict import Frozen, Status

MAX_PAGE: Final = 1000

Text = Annotated[str, Field(max_length=2000)]


class Paged(Frozen):
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(default=50, ge=1, le=MAX_PAGE)
    offset: int = Field(default=0, ge=0, le=10**12)


class RunFilter(Paged):
    pipeline: Text | None = None
    state: State | None = None
    alerting: bool | None = None
    since: Time | None = None
    until: Time | None = None


class VerdictFilter(Paged):
    scope: Literal["queue", "standing", "all"] = "standing"
    """`standing`: neither superseded nor closed by a resend. `queue`: also flagged, not reviewed and not held."""
    status: Status | None = None
    kind: Kind | None = None
    reviewed: bool | None = None
    rejudged: bool | None = None
    """Whether it belongs to a run that rejudges another."""
    run_id: Text | None = None
    record_id: Text | None = None
    procedure_id: Text | None = None
    version: Text | None = None
    site: Text | None = None
    subject: Text | None = None
    code: Text | None = None
    """Of a finding or a note."""
    field: Text | None = None
    """Of a finding or a note, with list indexes written `[]`."""
    since: Time | None = None
    until: Time | None = None
    search: Text | None = None
    """Words that must all appear, in any case, among its ids, site, subject, verdicts, findings and facts."""
    order: Literal["newest", "oldest", "sample"] = "newest"
    """`sample` is a shuffle that is the same each time."""
    after: Text | None = None
    """Only what follows this verdict in that order. It may itself have left the selection."""


class MoveFilter(Paged):
    """Either a procedure with two versions, or two runs."""

    procedure_id: Text | None = None
    old_version: Text | None = None
    new_version: Text | None = None
    old_run: Text | None = None
    new_run: Text | None = None
