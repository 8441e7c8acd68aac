"""Which responses are on the topic already, whoever sent them."""

import sqlite3
import threading
import time
from typing import Final, NamedTuple

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.position import digest
from claimledger.streams import clock
from claimledger.streams.kafka import Broker, Message, Reader, reached

_STALL_SECONDS: Final = 30
_SCHEMA: Final = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE responses (pair TEXT, attempt INT, at INT, event TEXT, PRIMARY KEY (pair, attempt));
    CREATE INDEX by_time ON responses (at);
"""


class Filed(NamedTuple):
    response: Response
    """Its text is kept only if it is not final, since only then can a chat go on from it."""
    at: int


def pair_of(event: Record | Response) -> str:
    return digest(event.run_id, event.record_id)


class OnFile:
    """An index of the `responses` topic. It lives in a temporary file, so memory does not grow. Thread-safe.

    It reaches back two horizons: a record is answered for one, and its response may have come before it.
    """

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._keep = round(2000 * broker.settings.horizon_seconds)
        starts = broker.offsets_at(["responses"], clock.now() - self._keep)
        self._reader = Reader(broker)
        self._reader.assign(starts)
        self._lock = threading.Lock()
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(_SCHEMA)

    def get(self, record: Record) -> list[Filed]:
        """By attempt, as of the last `catch_up`."""
        with self._lock:
            rows = self._db.execute(
                "SELECT event, at FROM responses WHERE pair = ? ORDER BY attempt", [pair_of(record)]
            )
            return [Filed(Response.model_validate_json(event), at) for event, at in rows]

    def catch_up(self) -> None:
        """Reads all that the broker had acknowledged when this was called. May raise OutageError."""
        ends = self._broker.ends(["responses"])
        with self._lock:
            reader, moved = self._reader, time.monotonic()
            if ends.keys() - reader.assigned:
                reader.assign(dict.fromkeys(ends, 0) | reader.positions)
            while not reached(reader.positions, ends):
                before = dict(reader.positions)
                try:
                    self._add(reader.poll(2000, 0.005))
                except BaseException:
                    reader.assign(before)
                    raise
                if reader.positions != before:
                    moved = time.monotonic()
                elif time.monotonic() - moved > _STALL_SECONDS:
                    raise self._broker.outage("reading the responses has stalled")

    def _add(self, messages: list[Message]) -> None:
        rows = []
        for message in messages:
            try:
                response = self._broker.codec.decode_as(Response, message.value)
            except UnreadableError:
                continue
            brief = {"response": None, "error": response.error and response.error[:1]} if response.final else {}
            event = response.model_copy(update=brief).model_dump_json(exclude_defaults=True)
            rows.append((pair_of(response), response.attempt, message.timestamp, event))
        if rows:
            with self._db:
                self._db.execute("DELETE FROM responses WHERE at < ?", [clock.now() - self._keep])
                self._db.executemany("INSERT OR IGNORE INTO responses VALUES (?, ?, ?, ?)", rows)

    def close(self) -> None:
        """Unless a thread that we are leaving behind is still reading."""
        if self._lock.acquire(timeout=2):
            self._reader.close()
            self._db.close()
