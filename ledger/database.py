"""ClickHouse: the embedded engine in the home, or a server by URL."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final
from urllib.parse import unquote, urlsplit

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, DataError, ProgrammingError, StreamFailureError

from claimledger.ledger.embedded import EmbeddedFolder
from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.streams.settings import Settings

Row = dict[str, Any]

_MOST_AT_ONCE: Final = 6
_REFUSALS: Final = ("AUTHENTICATION_FAILED", "REQUIRED_PASSWORD", "ACCESS_DENIED", "READONLY")
_SESSION: Final = {"join_use_nulls": 0, "async_insert": 0}
"""What the queries and the order of writing rest on, whatever a server's own defaults."""


class Database:
    """Safe to share between threads. Calls block, and raise OutageError when ClickHouse does not answer them.

    Values go in as bound parameters: `{name:Type}` in the SQL, and `name=value` in the call.
    """

    def __init__(self, settings: Settings, wait_seconds: float = 0) -> None:
        """Raises LedgerInUseError if another process holds the embedded ledger for longer than `wait_seconds`."""
        self._url = urlsplit(settings.clickhouse or "")
        if settings.clickhouse and (self._url.scheme not in ("http", "https") or not self._url.hostname):
            raise ClaimledgerError(
                "the clickhouse setting should be a URL such as https://USER:PASSWORD@HOST:8443/NAME"
            )
        self.name = unquote(self._url.path.strip("/")) or "claimledger"
        self._folder = None if settings.clickhouse else EmbeddedFolder(settings.home, wait_seconds)
        self._where = f"in {self._folder.path}" if self._folder else f"at {self._url.netloc.rpartition('@')[2]}"
        self._turns = threading.Semaphore(_MOST_AT_ONCE)
        self._idle: list[Client] = []
        self._types: dict[str, dict[str, str]] = {}
        self._closed = False

    def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        with self._client() as client:
            return list(client.query(sql, parameters).named_results())

    def column(self, sql: str, /, **parameters: object) -> list[Any]:
        """The values of the only column."""
        with self._client() as client:
            return [row[0] for row in client.query(sql, parameters).result_rows]

    def value(self, sql: str, /, **parameters: object) -> Any:
        """The first value, or None if there is no row."""
        return next(iter(self.column(sql, **parameters)), None)

    def run(self, sql: str, /, **parameters: object) -> None:
        with self._client() as client:
            client.command(sql, parameters)

    def insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        """By column. A value that its column cannot hold raises some error other than OutageError."""
        if table not in self._types:
            described = self.rows("DESCRIBE TABLE {table:Identifier}", table=table)
            self._types[table] = {column["name"]: column["type"] for column in described}
        names = list(rows[0])
        columns = [[row[name] for row in rows] for name in names]
        types = [self._types[table][name] for name in names]
        with self._client() as client:
            client.insert(table, columns, names, column_type_names=types, column_oriented=True)

    def version(self) -> str:
        """ClickHouse's own. It needs no tables, so it serves as a test of the connection."""
        with self._client(database=False) as client:
            return str(client.query("SELECT version()").result_rows[0][0])

    def tables(self) -> set[str]:
        """Views too."""
        return set(self.column("SELECT name FROM system.tables WHERE database = currentDatabase()"))

    def create(self) -> None:
        """Makes the database, unless it exists."""
        with self._client(database=False) as client:
            if not client.command("EXISTS DATABASE {name:Identifier}", {"name": self.name}):
                client.command("CREATE DATABASE IF NOT EXISTS {name:Identifier}", {"name": self.name})

    def reopen_if_replaced(self) -> bool:
        """Restarts the embedded engine if its folder has been deleted or swapped beneath it, and says so."""
        if self._folder is None or not self._folder.replaced():
            return False
        with self._disconnected():
            self._folder.pin()
        return True

    def close(self) -> None:
        """Waits for the calls in progress."""
        with self._disconnected():
            self._closed = True
            if self._folder:
                self._folder.close()

    @contextmanager
    def _disconnected(self) -> Iterator[None]:
        for _ in range(_MOST_AT_ONCE):
            self._turns.acquire()
        try:
            while self._idle:
                self._idle.pop().close()
            yield
        finally:
            self._turns.release(_MOST_AT_ONCE)

    @contextmanager
    def _client(self, database: bool = True) -> Iterator[Client]:
        with self._turns:
            try:
                client = self._take()
                client.database = self.name if database else None
                try:
                    yield client
                finally:
                    self._idle.append(client)
            except (DataError, ProgrammingError):
                raise
            except (DatabaseError, StreamFailureError, OSError) as error:
                raise self._failure(error) from error

    def _take(self) -> Client:
        if self._closed:
            raise OutageError("the ledger has been closed")
        try:
            return self._idle.pop()
        except IndexError:
            return self._connect()

    def _connect(self) -> Client:
        if self._folder is None:
            return clickhouse_connect.get_client(
                dsn=self._url._replace(path="").geturl(),
                interface=self._url.scheme,
                settings=dict(_SESSION),
                autogenerate_session_id=False,
                form_encode_query_params=True,
            )
        try:
            return clickhouse_connect.get_client(interface="chdb", path=str(self._folder.path))
        except ProgrammingError as error:
            raise ClaimledgerError(
                f"cannot open the ledger {self._where}: {str(error)[:500]}. "
                "If it is damaged, move that folder away, and it is written again from Kafka"
            ) from None

    def _failure(self, error: Exception) -> ClaimledgerError:
        """By the error's name alone: its text may quote a value."""
        name = getattr(error, "name", None) or (error.strerror if isinstance(error, OSError) else "no answer")
        kind = ClaimledgerError if name in _REFUSALS else OutageError
        return kind(f"ClickHouse {self._where}: {name}")
