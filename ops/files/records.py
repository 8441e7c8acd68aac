"""A file of records: envelopes, or bare alerts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from claimledger.ops.files import envelope
from claimledger.ops.files.ids import MissingIdError, alert_id, envelope_id
from claimledger.ops.files.row import BadLine, Row, RowError, plain
from claimledger.ops.files.rows import read_rows
from claimledger.ops.files.text import name_of
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.json_event import encodable

_LABELS = ("site", "subject", "url")


@dataclass(frozen=True)
class RecordLine:
    line: int
    record_id: str
    payload: str
    """JSON text, as the file has it."""
    site: str | None = None
    subject: str | None = None
    url: str | None = None


def read_records(path: str | Path, id_field: str | None = None) -> Iterator[RecordLine | BadLine]:
    """Stream a file's records, repeated ids too. Raises `ClaimledgerError` at the end if none had `id_field`."""
    file = name_of(path)
    identified = False
    lacking: Row | None = None
    for row in read_rows(path, id_field):
        if isinstance(row, BadLine):
            yield row
            continue
        record_id = None
        try:
            wrapped = _is_envelope(row)
            record_id = envelope_id(row) if wrapped else alert_id(row, id_field)
            identified = True
            yield _unwrapped(row, record_id) if wrapped else _bare(row, record_id)
        except RowError as error:
            if isinstance(error, MissingIdError):
                lacking = lacking or row
            yield BadLine(file, row.line, str(error), error.code, record_id)
    if lacking and not identified:
        names = [key for key in lacking.fields if "id" in key.lower()] or list(lacking.fields)
        raise ClaimledgerError(f"No record in {file} has a field {id_field!r}. They have: {names[:12]}")


def _is_envelope(row: Row) -> bool:
    """Other spellings count only if nothing else stands beside them: an alert may have a `Payload` of its own."""
    if {"record_id", "payload"} <= row.fields.keys():
        return True
    return {"recordid", "payload"} <= set(map(plain, row.fields)) <= {"recordid", "payload", *_LABELS}


def _unwrapped(row: Row, record_id: str) -> RecordLine:
    payload = row.member_text("payload")
    if payload is None:
        raise RowError("the payload is empty")
    site, subject, url = (envelope.label(row, name) for name in _LABELS)
    return RecordLine(row.line, record_id, encodable(payload), site, subject, url)


def _bare(row: Row, record_id: str) -> RecordLine:
    if row.fields.keys() == {"record_id"}:
        raise RowError("a record_id without a payload")
    return RecordLine(row.line, record_id, row.text)
