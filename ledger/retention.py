"""How long each table keeps its rows: `<table>_days` in the settings' `[ledger]`. By default, for ever."""

import re
from typing import Annotated, Final

from pydantic import BaseModel, ConfigDict, Field

from claimledger.ledger.database import Database

Days = Annotated[float, Field(gt=0, le=20_000)] | None

_EXPIRY: Final = re.compile(r" TTL .*?toIntervalSecond\(\D*(\d+)")


class Retention(BaseModel):
    """Procedures never expire, and neither do the tables that hold only positions."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    runs_days: Days = None
    records_days: Days = None
    responses_days: Days = None
    verdicts_days: Days = None
    reviews_days: Days = None
    review_outcomes_days: Days = None
    reconciliations_days: Days = None
    acknowledgements_days: Days = None

    def seconds(self) -> dict[str, int | None]:
        """By table."""
        return {name.removesuffix("_days"): days and max(1, round(days * 86_400)) for name, days in self}

    def apply(self, database: Database) -> None:
        """Changes only what differs. ClickHouse then deletes expired rows in the background."""
        tables = database.rows("SELECT name, engine_full FROM system.tables WHERE database = currentDatabase()")
        present = {row["name"]: int(found[1]) for row in tables if (found := _EXPIRY.search(row["engine_full"]))}
        for table, seconds in self.seconds().items():
            if seconds == present.get(table):
                continue
            expiry = "toDateTime(intDiv(at, 1000)) + toIntervalSecond({seconds:UInt32})"
            change = f"MODIFY TTL {expiry}" if seconds else "REMOVE TTL"
            database.run(f"ALTER TABLE {{table:Identifier}} {change}", table=table, seconds=seconds or 0)
