"""A run while its pipeline is sending it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, Self

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Record, Response, Run
from claimledger.schemas.limits import MAX_ID_LENGTH
from claimledger.validators import Procedure

if TYPE_CHECKING:
    from claimledger.streams.client import Client

Alert = Mapping[str, Any] | str | bytes

_ID_CHARACTERS_PER_EVENT: Final = 150_000


@dataclass(frozen=True)
class FoundRecord:
    """An alert that has been declared and sent."""

    id: str
    payload: str
    procedure: Procedure

    @property
    def prompt(self) -> str:
        return self.procedure.prompt(self.payload)


class OpenRun:
    """Made by `Client.run`. An exception that leaves its `with` block marks the run failed, and is raised on."""

    def __init__(self, client: "Client", run: Run, procedure: Procedure) -> None:
        self._client = client
        self._run = run
        self._declared = False
        self.id = run.run_id
        self.procedure = procedure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is not None:
            self.fail(f"{type(error).__name__}: {error}")
        elif not self._declared:
            self.fail("the pipeline ended without saying what it found")
        self._client.flush()

    def fail(self, error: str) -> None:
        """Reports that the query, or the pipeline, failed."""
        self._declared = True
        self._client.send(self._run.model_copy(update={"error": error[:2000] or "failed"}))

    def found(
        self,
        alerts: Iterable[Alert],
        id_field: str = "id",
        *,
        site_field: str | None = None,
        subject_field: str | None = None,
        url_field: str | None = None,
    ) -> list[FoundRecord]:
        """Declares and sends everything that the query found, before any model is called. Once for each run.

        A field is a key or a dotted path. An alert without a usable id gets `unidentified-<n>`, so that it is still
        counted. A repeated id is returned once; if its content differs, the join reports the conflict.
        """
        if self._declared:
            raise ClaimledgerError(f"run {self.id} has already said what it found: start another run")
        records = []
        for number, alert in enumerate(alerts, 1):
            payload, fields = _text(alert), _parsed(alert)
            record_id = _field(fields, id_field)
            record = Record(
                run_id=self.id,
                record_id=record_id if record_id and len(record_id) <= MAX_ID_LENGTH else f"unidentified-{number}",
                procedure_id=self.procedure.id,
                procedure_version=self.procedure.version,
                payload=payload,
                site=_field(fields, site_field),
                subject=_field(fields, subject_field),
                url=_field(fields, url_field),
                rejudges=self._run.rejudges,
            )
            records.append(record)
        payloads = {record.record_id: record.payload for record in reversed(records)}
        ids = list(dict.fromkeys(record.record_id for record in records))
        self._run = self._run.model_copy(update={"found": len(ids)})
        self._client.declare(self._run, ids)
        self._declared = True
        for record in records:
            self._client.send(record)
        self._client.flush()
        return [FoundRecord(record_id, payloads[record_id], self.procedure) for record_id in ids]

    def respond(
        self,
        record_id: str | int,
        response: object = None,
        *,
        error: str | None = None,
        attempt: int = 1,
        final: bool = True,
        model: str | None = None,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
    ) -> None:
        """Sends the model's text, its parsed object or a provider's whole reply; or, as `error`, why there is none."""
        event = Response(
            run_id=self.id,
            record_id=str(record_id),
            response=None if response is None else _text(response),
            error=error and error[:10_000],
            attempt=attempt,
            final=final,
            procedure_digest=self.procedure.digest,
            model=model,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
        )
        self._client.send(event)


def declaration(run: Run, record_ids: Iterable[str]) -> Iterator[Run]:
    """The run's events, with `found` set to the number of distinct ids, and each small enough to send."""
    ids = list(dict.fromkeys(record_ids))
    start = size = 0
    for end, record_id in enumerate(ids):
        if size + len(record_id) > _ID_CHARACTERS_PER_EVENT:
            yield run.model_copy(update={"found": len(ids), "record_ids": ids[start:end]})
            start, size = end, 0
        size += len(record_id) + 2
    yield run.model_copy(update={"found": len(ids), "record_ids": ids[start:]})


def _text(content: object) -> str:
    if isinstance(content, bytes):
        return content.decode("utf-8-sig", "backslashreplace")
    if isinstance(content, str):
        return content
    if dump := getattr(content, "model_dump_json", None):  # a reply object of a provider's own library
        return str(dump())
    return json.dumps(dict(content) if isinstance(content, Mapping) else content, ensure_ascii=False, default=str)


def _parsed(alert: Alert) -> object:
    if not isinstance(alert, str | bytes):
        return alert
    try:
        return json.loads(alert, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return None


def _field(fields: object, path: str | None) -> str | None:
    if path is None or not isinstance(fields, Mapping):
        return None
    if path in fields:
        value = fields[path]
        return None if value is None or isinstance(value, Mapping | list) else str(value)
    first, _, rest = path.partition(".")
    return _field(fields.get(first), rest) if rest else None
