"""Turns messages into rows and inserts them. Storing a message twice changes nothing."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Final

from claimledger.ledger.database import Database, Row
from claimledger.ledger.rows import TABLE_OF, place_of, row_of
from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.schemas.position import Position
from claimledger.schemas.topics import INPUT_TOPICS
from claimledger.streams.catalog import LiveCatalog
from claimledger.streams.kafka import Broker, Message, Reader

log = logging.getLogger(__name__)

_READ_BACK: Final = 5000


class Store:
    """For one thread. Raises only ClaimledgerError, when a service fails: a fault in an event is put on record."""

    def __init__(self, database: Database, broker: Broker) -> None:
        self._database = database
        self._broker = broker
        self._catalog = LiveCatalog(broker)

    def add(self, messages: Sequence[Message]) -> None:
        topics = {message.topic for message in messages}
        if topics & {"records", "procedures"}:
            self._catalog.refresh()
        self._add(messages)
        if "procedures" in topics:
            self._add_late_views()

    def pass_over(self, message: Message, reason: str) -> None:
        log.warning("passing over %s: %s", message.place, reason)
        self._database.insert("passed_over", [_passed_over(message, reason)])

    def _add(self, messages: Sequence[Message]) -> None:
        """Halves a batch that raises, until the event at fault stands alone."""
        try:
            for table, rows in self._rows(messages).items():
                self._database.insert(table, rows)
        except ClaimledgerError:
            raise
        except Exception as error:
            if len(messages) == 1:
                self.pass_over(messages[0], f"storing it raised {type(error).__name__}")
            else:
                self._add(messages[: len(messages) // 2])
                self._add(messages[len(messages) // 2 :])

    def _rows(self, messages: Sequence[Message]) -> dict[str, list[Row]]:
        tables: dict[str, list[Row]] = defaultdict(list)
        for message in messages:
            try:
                event = self._broker.codec.decode(message.topic, message.value)
            except UnreadableError as error:
                if message.topic not in INPUT_TOPICS:  # a worker reports those, in a verdict
                    tables["passed_over"].append(_passed_over(message, str(error)))
                continue
            tables[TABLE_OF[message.topic]].append(row_of(message, event, self._catalog))
            if message.replaces:
                tables["resends"].append(place_of(message) | {"topic": message.topic, "replaces": message.replaces})
        return tables

    def _add_late_views(self) -> None:
        """Reads back the records that came before their procedure, and stores them again with their views."""
        known = sorted({version.procedure.id for version in self._catalog.versions()})
        after = (-1, -1)
        while waiting := self._database.rows(
            "SELECT partition, offset FROM records FINAL"
            " WHERE NOT view_settled AND procedure_id IN {known:Array(String)}"
            " AND (partition, offset) > {after:Tuple(Int32, Int64)} ORDER BY partition, offset LIMIT {most:UInt32}",
            known=known,
            after=after,
            most=_READ_BACK,
        ):
            with Reader(self._broker) as reader:
                self._add(list(reader.read_back(Position(topic="records", **row) for row in waiting).values()))
            after = (waiting[-1]["partition"], waiting[-1]["offset"])


def _passed_over(message: Message, reason: str) -> Row:
    return place_of(message) | {"topic": message.topic, "reason": reason}
