"""Events to bytes and back. The first bytes decide the format; nothing is guessed."""

import json
from collections import namedtuple
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, Final, Protocol, TypeVar

import fastavro
from fastavro.schema import fingerprint, to_parsing_canonical_form
from pydantic import ValidationError

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.json_event import encodable, fields_of
from claimledger.schemas.limits import MAX_EVENT_BYTES
from claimledger.schemas.topics import TOPICS
from claimledger.schemas.verdict import Frozen

AVRO_FOLDER: Final = Path(__file__).parent / "avro"
"""The current schemas. When one changes, its released form moves to a folder beneath, and stays readable."""

_SINGLE_OBJECT: Final = b"\xc3\x01"
_CONFLUENT: Final = b"\x00"

EventT = TypeVar("EventT", bound=Frozen)


class Registry(Protocol):
    """A Schema Registry. Both calls cache their answers, and raise OutageError when it cannot be asked."""

    def id_for(self, topic: str, schema: str) -> int:
        """The id of this schema text for the topic, which is named without its prefix."""

    def schema_for(self, schema_id: int) -> str:
        """The text of an Avro schema. Raises UnreadableError when there is none with that id."""


class Codec:
    """Writes Avro single-object encoding or, with a registry, Confluent framing. Reads those and JSON."""

    def __init__(self, registry: Registry | None = None) -> None:
        self._registry = registry

    def encode(self, topic: str, event: Frozen) -> bytes:
        """May raise OutageError."""
        text = schema_text(TOPICS[topic].schema)
        header = _header(text)
        if self._registry:
            header = _CONFLUENT + self._registry.id_for(topic, text).to_bytes(4, "big")
        fields = event.model_dump()
        try:
            return _write(header, text, fields)
        except UnicodeEncodeError:
            return _write(header, text, _scrubbed(fields))

    def decode(self, topic: str, value: bytes | None) -> Frozen:
        """The topic's event. Raises UnreadableError, which says why, or OutageError."""
        return self.decode_as(TOPICS[topic].model, value)

    def decode_as(self, model: type[EventT], value: bytes | None) -> EventT:
        """As `decode`, for a caller that knows which event it expects."""
        try:
            return model.model_validate(self._fields(model, value))
        except ValidationError as error:
            raise UnreadableError(f"not a {_schema_name(model)} event: {explain(error)}") from None

    def glance(self, model: type[Frozen], value: bytes | None, names: tuple[str, ...]) -> Any:
        """A named tuple of just these fields of an event that we wrote. Avro is read no further than the last."""
        if value is None or not value.startswith((_SINGLE_OBJECT, _CONFLUENT)):
            fields = self.decode_as(model, value).__dict__
        else:
            fields = self._fields(model, value, names)
        return _tuple_of(names)._make(map(fields.get, names))

    def _fields(self, model: type[Frozen], value: bytes | None, only: tuple[str, ...] = ()) -> Any:
        if value is None:
            raise UnreadableError("a tombstone: the message has no value")
        if len(value) > MAX_EVENT_BYTES:
            raise UnreadableError(f"{len(value):,} bytes, over the limit of {MAX_EVENT_BYTES:,}", "limit_exceeded")
        if value.startswith(_SINGLE_OBJECT):
            if (known := _known_schemas().get(value[:10])) is None:
                raise UnreadableError(f"Avro with an unknown schema (fingerprint {value[2:10].hex()})")
            if known[0] != _schema_name(model):
                raise UnreadableError(f"an Avro {known[0]} event on a topic of {_schema_name(model)} events")
            return _read(value, 10, known[1], only)
        if value.startswith(_CONFLUENT) and len(value) > 5:
            schema_id = int.from_bytes(value[1:5], "big")
            if self._registry is None:
                raise UnreadableError(f"Confluent framing with an unknown schema (id {schema_id}): no registry is set")
            return _read(value, 5, self._registry.schema_for(schema_id), only)
        if not value.strip():
            raise UnreadableError("the message is empty")
        fields = fields_of(value)
        if isinstance(cause := fields.get("unreadable"), str) and "record_id" not in fields:
            raise UnreadableError(f"its producer could not read it ({cause[:500]})")
        return fields


def explain(error: ValidationError) -> str:
    """What is wrong, by field, without quoting any value."""
    problems = []
    for each in error.errors(include_input=False, include_url=False)[:5]:
        field = ".".join(map(str, each["loc"]))
        why = "is missing" if each["type"] == "missing" else each["msg"].removeprefix("Value error, ")
        problems.append(f"{field} {why.removeprefix('Input ').removeprefix('String ')}".strip())
    return "; ".join(problems)


@cache
def schema_text(name: str) -> str:
    """The current schema of that name."""
    return (AVRO_FOLDER / f"{name}.avsc").read_text("utf-8")


@cache
def _schema_name(model: type[Frozen]) -> str:
    return next(topic.schema for topic in TOPICS.values() if topic.model is model)


@cache
def _parsed(text: str) -> Any:
    return fastavro.parse_schema(json.loads(text))


@cache
def _leading(text: str, names: tuple[str, ...]) -> Any:
    schema = json.loads(text)
    last = max(number for number, field in enumerate(schema["fields"]) if field["name"] in names)
    return fastavro.parse_schema(schema | {"fields": schema["fields"][: last + 1]})


@cache
def _tuple_of(names: tuple[str, ...]) -> Any:
    return namedtuple("Glance", names)


@cache
def _header(text: str) -> bytes:
    return _SINGLE_OBJECT + bytes.fromhex(fingerprint(to_parsing_canonical_form(_parsed(text)), "CRC-64-AVRO"))


@cache
def _known_schemas() -> dict[bytes, tuple[str, str]]:
    texts = [(path.stem, path.read_text("utf-8")) for path in AVRO_FOLDER.rglob("*.avsc")]
    return {_header(text): (name, text) for name, text in texts}


def _write(header: bytes, schema: str, fields: object) -> bytes:
    buffer = BytesIO()
    buffer.write(header)
    fastavro.schemaless_writer(buffer, _parsed(schema), fields)
    return buffer.getvalue()


def _read(value: bytes, start: int, schema: str, only: tuple[str, ...]) -> object:
    buffer = BytesIO(value)
    buffer.seek(start)
    try:
        fields = fastavro.schemaless_reader(buffer, _leading(schema, only) if only else _parsed(schema), None)
    except Exception as error:  # damaged bytes raise anything from EOFError to OverflowError
        raise UnreadableError(f"Avro that does not fit its schema ({type(error).__name__})") from None
    if not only and buffer.tell() != len(value):
        raise UnreadableError("Avro that does not fit its schema (bytes are left over)")
    return fields


def _scrubbed(value: object) -> object:
    if isinstance(value, dict):
        return {key: _scrubbed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_scrubbed(each) for each in value]
    return encodable(value) if isinstance(value, str) else value
