"""What a reviewer is looking at, as it is carried in the address from page to page."""

from datetime import UTC, datetime
from typing import Annotated, Any, Final, Literal

from pydantic import AfterValidator, Field, model_validator

from claimledger.ledger.filters import Text, VerdictFilter
from claimledger.ops.console.formats import href
from claimledger.schemas.verdict import Frozen

PAGE_SIZE: Final = 50

_VIEWS: Final[dict[str, dict[str, Any]]] = {
    "queue": {"scope": "queue"},
    "sample": {"status": "verified", "reviewed": False, "order": "sample"},
    "reviewed": {"scope": "all", "reviewed": True},
    "all": {"scope": "all"},
}


def _in_utc(time: datetime) -> datetime:
    if not 1970 < time.year < 2200:
        raise ValueError("the year should be between 1971 and 2199")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Moment = Annotated[datetime, AfterValidator(_in_utc)]


class Address(Frozen):
    """A page's query. A form sends its empty fields too, and they mean nothing."""

    page: int = Field(1, ge=1, le=10**7)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: dict[str, object]) -> dict[str, object]:
        return {name: value for name, value in fields.items() if value != ""}

    @property
    def paging(self) -> dict[str, Any]:
        return {"limit": PAGE_SIZE, "offset": (self.page - 1) * PAGE_SIZE}

    def link(self, path: str, /, **changes: object) -> str:
        """`path` with this query, changed. It starts again at the first page."""
        return href(path, **self.model_dump(mode="json", exclude_defaults=True, exclude={"page"}) | changes)


def milliseconds(time: datetime | None) -> int | None:
    return None if time is None else round(time.timestamp() * 1000)


class Selection(Address):
    """A list of verdicts, and a place in it."""

    view: Literal["queue", "sample", "reviewed", "all"] = "queue"
    search: Text | None = None
    procedure: Text | None = None
    version: Text | None = None
    site: Text | None = None
    code: Text | None = None
    field: Text | None = None
    run: Text | None = None
    record: Text | None = None
    subject: Text | None = None
    since: Moment | None = None
    until: Moment | None = None
    order: Literal["newest", "oldest"] = "newest"

    id: Text | None = Field(None, exclude=True)
    """The verdict that is open."""
    done: Text | None = Field(None, exclude=True)
    """The verdict that was just reviewed."""
    left: int | None = Field(None, ge=1, exclude=True)
    """How many the list held from the open one on."""

    @property
    def is_filtered(self) -> bool:
        return bool(self.model_dump(exclude_defaults=True, exclude={"view", "order", "page"}))

    @property
    def empties_as_reviewed(self) -> bool:
        return self.view in ("queue", "sample")

    def filter(self, **more: Any) -> VerdictFilter:
        chosen = {
            "search": self.search,
            "procedure_id": self.procedure,
            "version": self.version,
            "site": self.site,
            "code": self.code,
            "field": self.field,
            "run_id": self.run,
            "record_id": self.record,
            "subject": self.subject,
            "since": milliseconds(self.since),
            "until": milliseconds(self.until),
            "order": self.order,
        }
        return VerdictFilter.model_validate(chosen | _VIEWS[self.view] | more)
