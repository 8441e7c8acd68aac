"""Two files joined by id, through a temporary database, so that neither has to fit in memory."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from claimledger.ops.files.records import RecordLine, read_records
from claimledger.ops.files.responses import ResponseLine, read_responses
from claimledger.ops.files.row import BadLine
from claimledger.ops.files.text import name_of
from claimledger.ops.terminal import warn
from claimledger.schemas.errors import ClaimledgerError

Line = RecordLine | ResponseLine | BadLine


@dataclass(frozen=True)
class Pair:
    """Every line of either file that has one id, in the files' order."""

    record_id: str
    records: list[RecordLine]
    responses: list[ResponseLine]
    bad_lines: list[BadLine]

    @property
    def last_response(self) -> ResponseLine:
        """The highest attempt."""
        return max(self.responses, key=lambda response: response.attempt)


class Pairs:
    """Iterates over the pairs, as often as needed, in the order in which their ids first appeared."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE lines (topic TEXT, record_id TEXT, readable INTEGER, line BLOB)")
        database.execute("CREATE INDEX by_id ON lines (record_id, topic)")

    def add(self, topic: str, lines: Iterable[Line]) -> None:
        rows = ((topic, line.record_id, not isinstance(line, BadLine), pickle.dumps(line)) for line in lines)
        self._database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?)", rows)

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(DISTINCT record_id) FROM lines").fetchone()[0])

    def __iter__(self) -> Iterator[Pair]:
        for record_id in self.ids():
            rows = self._database.execute("SELECT line FROM lines WHERE record_id = ? ORDER BY rowid", [record_id])
            lines = [pickle.loads(line) for (line,) in rows]
            yield Pair(
                record_id,
                [line for line in lines if isinstance(line, RecordLine)],
                [line for line in lines if isinstance(line, ResponseLine)],
                [line for line in lines if isinstance(line, BadLine)],
            )

    def ids(self, topic: str | None = None) -> Iterator[str]:
        """The distinct ids among the `records`, the `responses`, or both."""
        query = """SELECT record_id FROM lines WHERE record_id IS NOT NULL AND topic = coalesce(?, topic)
                   GROUP BY record_id ORDER BY min(rowid)"""
        return (record_id for (record_id,) in self._database.execute(query, [topic]))

    def bad_lines(self, topic: str | None = None) -> Iterator[BadLine]:
        query = "SELECT line FROM lines WHERE NOT readable AND topic = coalesce(?, topic) ORDER BY rowid"
        return (pickle.loads(line) for (line,) in self._database.execute(query, [topic]))

    def any_match(self) -> bool:
        query = "SELECT 1 FROM lines WHERE record_id IS NOT NULL GROUP BY record_id HAVING min(topic) < max(topic)"
        return self._database.execute(query).fetchone() is not None


@contextmanager
def read_pairs(records: str | None, responses: str | None, id_field: str | None) -> Iterator[Pairs]:
    """Read both files to their ends, so that one which must be refused is refused before any work is done."""
    if records == responses == "-":
        raise ClaimledgerError("Only one of --records and --responses can be standard input.")
    with closing(sqlite3.connect("")) as database:  # a private temporary file, gone when it is closed
        pairs = Pairs(database)
        try:
            if records is not None:
                pairs.add("records", _noting_emptiness(read_records(records, id_field), records))
            if responses is not None:
                pairs.add("responses", _noting_emptiness(read_responses(responses), responses))
        except sqlite3.OperationalError as error:
            raise ClaimledgerError(f"Cannot write a temporary file ({error}). Point TMPDIR at more room.") from None
        record_id, answered = next(pairs.ids("records"), None), next(pairs.ids("responses"), None)
        if record_id and answered and not pairs.any_match():
            warn(
                f"No response has a record's id: the first record is {record_id!r}, and the first response"
                f" answers {answered!r}. --id-field names the field that holds an alert's id."
            )
        yield pairs


def _noting_emptiness(lines: Iterator[Line], path: str) -> Iterator[Line]:
    first = next(lines, None)
    if first is None:
        warn(f"{name_of(path)} holds no rows.")
    else:
        yield first
        yield from lines
