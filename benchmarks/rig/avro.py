"""Events as another team's program would read and write them: fastavro and the published schemas."""

import json
from io import BytesIO
from pathlib import Path
from typing import Any

import fastavro
from fastavro.schema import fingerprint, to_parsing_canonical_form

Event = dict[str, Any]

_FOLDER = Path(__file__).parents[2] / "schemas" / "avro"


class Schema:
    """Single-object encoding."""

    def __init__(self, name: str) -> None:
        self._parsed = fastavro.parse_schema(json.loads((_FOLDER / f"{name}.avsc").read_text("utf-8")))
        self._header = b"\xc3\x01" + bytes.fromhex(fingerprint(to_parsing_canonical_form(self._parsed), "CRC-64-AVRO"))

    def encode(self, event: Event) -> bytes:
        buffer = BytesIO()
        buffer.write(self._header)
        fastavro.schemaless_writer(buffer, self._parsed, event)
        return buffer.getvalue()

    def decode(self, value: bytes) -> Event:
        buffer = BytesIO(value)
        if buffer.read(len(self._header)) != self._header:
            raise ValueError(f"not a {self._parsed['name']} event")
        return fastavro.schemaless_reader(buffer, self._parsed, None)


RUN, RECORD, RESPONSE, VERDICT, RECONCILIATION = map(Schema, ("run", "record", "response", "verdict", "reconciliation"))
