"""A file of responses, each with the id of the record that it answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from claimledger.ops.files import envelope
from claimledger.ops.files.ids import envelope_id
from claimledger.ops.files.row import BadLine, Row, RowError
from claimledger.ops.files.rows import read_rows
from claimledger.ops.files.text import name_of
from claimledger.schemas.inputs import Response
from claimledger.schemas.json_event import encodable
from claimledger.schemas.limits import MAX_ATTEMPTS

_LONGEST_ERROR = 10_000
_NO_ERROR = ("false", "null", "{}", "[]")


@dataclass(frozen=True)
class ResponseLine:
    line: int
    record_id: str
    response: str | None
    """The model's text, or its object or its provider's reply as the JSON text that the file has."""
    error: str | None = None
    attempt: int = 1
    final: bool = True
    procedure_digest: str | None = None
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None

    def event(self, run_id: str) -> Response:
        return Response.model_validate({**vars(self), "run_id": run_id})


def read_responses(path: str | Path) -> Iterator[ResponseLine | BadLine]:
    """Stream a file's responses, repeated ids too."""
    for row in read_rows(path, "record_id"):
        if isinstance(row, BadLine):
            yield row
            continue
        record_id = None
        try:
            id_name = "custom_id" if "custom_id" in row.fields and not row.key("record_id") else "record_id"
            if row.key(id_name) is None:
                raise RowError("no record_id to say which record this answers")
            record_id = envelope_id(row, id_name)
            if id_name == "custom_id":  # a line of a provider's batch output is a reply body, whole
                yield ResponseLine(row.line, record_id, row.text)
            else:
                yield _unwrapped(row, record_id)
        except RowError as error:
            yield BadLine(name_of(path), row.line, str(error), error.code, record_id)


def _unwrapped(row: Row, record_id: str) -> ResponseLine:
    if row.key("response") is None and row.key("error") is None:
        raise RowError("neither a response nor an error")
    response, error = row.member_text("response"), row.member_text("error")
    attempt = envelope.whole_number(row, "attempt")
    if attempt is not None and not 1 <= attempt <= MAX_ATTEMPTS:
        raise RowError(f"attempt is not between 1 and {MAX_ATTEMPTS}")
    return ResponseLine(
        line=row.line,
        record_id=record_id,
        response=None if response is None else encodable(response),
        error=encodable(error[:_LONGEST_ERROR]) if error and error.lower() not in _NO_ERROR else None,
        attempt=attempt or 1,
        final=envelope.flag(row, "final") is not False,
        procedure_digest=envelope.label(row, "procedure_digest"),
        model=envelope.label(row, "model"),
        input_tokens=envelope.whole_number(row, "input_tokens"),
        output_tokens=envelope.whole_number(row, "output_tokens"),
    )
