"""The ledger, opened: its queries and its writer."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import Final, Self

from claimledger.ledger.checkpoint import Checkpoint
from claimledger.ledger.database import Database
from claimledger.ledger.feed import behind
from claimledger.ledger.losses import losses
from claimledger.ledger.migrate import migrate
from claimledger.ledger.prices import Prices
from claimledger.ledger.queries.costs import CostQueries
from claimledger.ledger.queries.detail import DetailQueries
from claimledger.ledger.queries.moves import MoveQueries
from claimledger.ledger.queries.runs import RunQueries
from claimledger.ledger.queries.totals import TotalQueries
from claimledger.ledger.results import Loss, Progress
from claimledger.ledger.retention import Retention
from claimledger.ledger.writer import Writer
from claimledger.schemas.topics import TOPICS
from claimledger.streams.clock import milliseconds, now
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings

_GRACE_SECONDS: Final = 60


class Ledger(RunQueries, DetailQueries, MoveQueries, CostQueries, TotalQueries):
    """Queries block, are safe from any thread, and raise OutageError when ClickHouse does not answer.

    A process can have one embedded ledger open at a time, and an embedded ledger one process.
    """

    def __init__(self, settings: Settings, *, clock: Callable[[], int] = now, wait_seconds: float = 0) -> None:
        """Opens it, and brings its tables up to this release."""
        self.settings = settings
        self.clock = clock
        self.prices = settings.section("prices", Prices)
        self.retention = settings.section("ledger", Retention)
        self.database = Database(settings, wait_seconds)
        try:
            migrate(self.database)
        except BaseException:
            self.database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if "writer" in self.__dict__:
            self.writer.close()
        self.database.close()

    @cached_property
    def broker(self) -> Broker:
        return Broker(self.settings)

    @cached_property
    def writer(self) -> Writer:
        return Writer(self.database, self.broker, self._prepare)

    def _prepare(self) -> None:
        migrate(self.database)
        self.retention.apply(self.database)

    def catch_up(self) -> None:
        """Stores all that the topics hold now."""
        self.writer.catch_up()

    def progress(self, wait_seconds: float = 0) -> Progress:
        """Asks Kafka too. First gives a running writer up to `wait_seconds` to store what the topics hold now."""
        starts, ends = self.broker.starts(TOPICS), self.broker.ends(TOPICS)
        give_up = time.monotonic() + wait_seconds
        while (left := behind(Checkpoint.load(self.database).offsets, starts, ends)) and time.monotonic() < give_up:
            time.sleep(0.1)
        return Progress(
            behind=left,
            whole=self.writer.current or not left,
            last_window_end=self.last_window_end(),
            reconciler_overdue=self.reconciler_overdue(),
            passed_over=self.passed_over_count(),
        )

    def reconciler_overdue(self) -> bool:
        return self.unreconciled_since(self.clock() - milliseconds(3 * self.settings.window_seconds + _GRACE_SECONDS))

    def losses(self) -> list[Loss]:
        """What a rebuild would lack. Empty when it would give the same rows."""
        return losses(self.database, self.broker, self.retention, self.clock())
