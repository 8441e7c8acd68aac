"""What the ledger's queries return. Times are epoch milliseconds."""

from typing import Generic, Literal, Self, TypeVar

from claimledger.schemas.inputs import Acknowledgement, ProcedureEvent
from claimledger.schemas.outputs import Kind, Reconciliation, ReviewOutcome, VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.verdict import Frozen, Status
from claimledger.streams.catalog import Standing
from claimledger.validators.harness.intervals import wilson

ItemT = TypeVar("ItemT")


class Page(Frozen, Generic[ItemT]):
    items: list[ItemT]
    total: int
    """How many there are on all pages."""


class RunStatus(Reconciliation):
    """The latest reconciliation of a run or, without `run_id`, a pipeline's present silence."""

    alerting: bool = False
    """A gap, a failure, a silence or an undeclared run that nobody has acknowledged as it now stands."""
    acknowledged: bool = False


class Acknowledged(Acknowledgement):
    at: int


class RunDetail(RunStatus):
    """Here `missing` and `unexpected` are whole."""

    error: str | None = None
    history: list[Reconciliation]
    """Each change of state or of gap, oldest first, without the lists."""
    acknowledgements: list[Acknowledged]
    rejudged_by: list[str]


class Period(Frozen):
    """The runs that began in a stretch of time, as they stand now."""

    start: int
    end: int
    runs: int
    found: int
    judged: int
    verified: int
    gap: int
    states: list[str]


class VerdictRow(Frozen):
    """A verdict as one line of a list."""

    verdict_id: str
    at: int
    """When it was published."""
    kind: Kind
    status: Status
    verdict: str
    model_verdict: str | None
    severity: str | None
    run_id: str | None
    record_id: str | None
    attempt: int | None
    procedure_id: str | None
    procedure_version: str | None
    site: str | None
    subject: str | None
    codes: list[str]
    """Of its findings, in order."""
    message: str
    """Of its first finding."""


class StoredVerdict(Frozen):
    """A whole verdict, and what has become of it."""

    event: VerdictEvent
    position: Position
    superseded_by: str | None
    """The id of the verdict that took its place."""
    resent_at: str | None
    """The position of the corrected event that closed it."""
    reviews: list[ReviewOutcome]
    """Each reviewer's latest accepted review, oldest first."""


class Call(Frozen):
    """One response of the model. `cost` is None without a price or a count of tokens."""

    attempt: int
    model: str | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


class VerdictDetail(StoredVerdict):
    view: dict[str, str] | None
    """What the model was shown, from path to JSON text. None if the record is missing, unreadable or expired."""
    procedure_text: str | None
    allowed_verdicts: list[str]
    in_queue: bool
    review_history: list[ReviewOutcome]
    """Every review, refused and earlier ones too, oldest first."""
    awaited_reviewers: list[str]
    """Those who have sent a review that has no outcome yet."""
    others: list[VerdictRow]
    """The same record's other verdicts in this run, oldest first."""
    calls: list[Call]


class Choices(Frozen):
    """The values that a filter can take."""

    procedures: list[str]
    sites: list[str]
    codes: list[str]


class Rate(Frozen):
    """`count` of `n`, with its 95% Wilson interval. When `n` is 0 it is not measured, and the rest are None."""

    count: int
    n: int
    rate: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, count: int, n: int) -> Self:
        low, high = wilson(count, n) or (None, None)
        return cls(count=count, n=n, rate=count / n if n else None, low=low, high=high)


class Rates(Frozen):
    """The reviews by a version's own authors are never mixed with everyone else's."""

    others: Rate
    authors: Rate


class Agreement(Rates):
    """How often a reviewer's latest decision was the model's verdict."""

    procedure_id: str
    version: str


class Precision(Frozen):
    procedure_id: str
    version: str
    site: str | None
    confirmed: Rates
    """Of the reviews of verified verdicts, those that agreed."""
    rejected: Rates
    """Of the reviews of flagged verdicts that answered `flag_correct`, those that said yes."""


class ProcedureStep(ProcedureEvent):
    """Without its `text`."""

    at: int


class ProcedureVersion(Frozen):
    procedure_id: str
    version: str
    digest: str
    text: str
    authors: list[str]
    published_at: int
    published_by: str
    standing: Standing
    in_force: bool
    """It is the version that a record published now, naming none, would get."""
    history: list[ProcedureStep]
    verified: int
    requires_investigation: int
    agreement: Rates


class Move(Frozen):
    old: VerdictRow
    new: VerdictRow


class Shift(Frozen):
    old_verdict: str
    new_verdict: str
    records: int


class Moves(Page[Move]):
    """The records whose verdict, or whose model's verdict, differs between two judgings."""

    compared: int
    """How many records were judged both times."""
    matrix: list[Shift]
    """Those records by their two verdicts, whether or not they moved."""


class FlagGroup(Frozen):
    """Verdicts with one code about one field. List indexes in `field` are written `[]`."""

    level: Literal["finding", "note"]
    code: str
    field: str | None
    verdicts: int
    example_id: str


class Cost(Frozen):
    """What one model used under one procedure version, retries included. Costs are None without a price."""

    procedure_id: str | None
    version: str | None
    model: str | None
    assessments: int
    calls: int
    calls_without_tokens: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    cost_per_assessment: float | None


class PassedOver(Frozen):
    """An event that the ledger could not store."""

    position: Position
    reason: str


class Progress(Frozen):
    """How up to date the ledger is."""

    behind: int
    """Events on the topics that it has yet to store."""
    whole: bool
    """False while it is being written again, or is catching up after a start: its answers may be long out of date."""
    last_window_end: int | None
    reconciler_overdue: bool
    """A window should have closed by now, so the runs' states may be out of date."""
    passed_over: int


class Loss(Frozen):
    """Events that retention or a deletion has removed from a topic, and that a rebuild would need."""

    topic: str
    events: int
