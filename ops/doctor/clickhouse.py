"""Whether the ledger has somewhere to live."""

import os
from collections.abc import Iterator
from contextlib import closing

from claimledger.ops.doctor.result import Result
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.settings import Settings


def examine(settings: Settings) -> Iterator[Result]:
    if settings.clickhouse is None:
        yield _embedded(settings)
        return
    from claimledger.ledger.database import Database  # slow to import

    try:
        with closing(Database(settings)) as database:
            yield Result("ok", "ClickHouse", f"{settings.clickhouse}, version {database.version()}")
    except ClaimledgerError as error:
        fix = "check the user, password and port in CLAIMLEDGER_CLICKHOUSE: it is the HTTP port, 8123 or 8443"
        yield Result("fail", "ClickHouse", str(error), fix)


def _embedded(settings: Settings) -> Result:
    """The engine is not opened, since that would keep `serve` from it."""
    nearest = next(folder for folder in (settings.home, *settings.home.parents) if folder.exists())
    if not os.access(nearest, os.W_OK):
        return Result("fail", "ClickHouse", f"is embedded, and {nearest} cannot be written", "choose another --home")
    return Result("ok", "ClickHouse", f"embedded, in {settings.home}")
