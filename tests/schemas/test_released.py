"""What a release wrote stays readable, and what is written now can be read by a release's schemas.

`released/<version>/` holds that release's schemas and, in `events.jsonl`, one event of each as it was encoded.
"""

import io
import json
from pathlib import Path

import fastavro
import pytest

from claimledger.schemas.codec import Codec, schema_text
from claimledger.schemas.topics import TOPICS

RELEASES = sorted((Path(__file__).parent / "released").iterdir())
SAMPLES = [json.loads(line) for release in RELEASES for line in (release / "events.jsonl").read_text().splitlines()]


def breaks(reader, writer, where=""):
    """Why data written with `writer` may be unreadable with `reader`. Stricter than Avro: no type may change."""
    if isinstance(writer, list) and isinstance(reader, list) and len(writer) == len(reader):
        return [why for read, written in zip(reader, writer, strict=True) for why in breaks(read, written, where)]
    if not (isinstance(reader, dict) and isinstance(writer, dict)):
        return [] if reader == writer else [f"{where} changes type"]
    if (reader["type"], reader.get("name")) != (writer["type"], writer.get("name")):
        return [f"{where} changes type"]
    if reader["type"] == "array":
        return breaks(reader["items"], writer["items"], where)
    written, found = {field["name"]: field["type"] for field in writer["fields"]}, []
    for field in reader["fields"]:
        name = f"{where}.{field['name']}"
        if field["name"] in written:
            found += breaks(field["type"], written[field["name"]], name)
        elif "default" not in field:
            found.append(f"{name} has no default")
    return found


def names(schema):
    return {field["name"] for field in schema["fields"]}


@pytest.mark.parametrize("path", [path for release in RELEASES for path in sorted(release.glob("*.avsc"))], ids=str)
def test_schemas_are_compatible_both_ways_and_drop_no_field(path):
    released, current = json.loads(path.read_text()), json.loads(schema_text(path.stem))
    assert breaks(current, released) == breaks(released, current) == []
    assert names(released) <= names(current)


def test_an_incompatible_change_is_noticed():
    released = json.loads(schema_text("record"))
    added = released | {"fields": [*released["fields"], {"name": "tenant", "type": "string"}]}
    retyped = released | {"fields": [field | {"type": "long"} for field in released["fields"][:1]]}
    assert breaks(added, released) == [".tenant has no default"]
    assert breaks(retyped, released) == [".run_id changes type"]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["topic"])
def test_stored_events_still_decode(sample):
    decoded = Codec().decode(sample["topic"], bytes.fromhex(sample["hex"])).model_dump()
    assert {name: decoded[name] for name in sample["event"]} == sample["event"]


@pytest.mark.parametrize("topic", TOPICS.values(), ids=lambda topic: topic.name)
def test_each_topic_has_a_sample_and_its_schema_holds_all_of_its_model(topic):
    schema = json.loads(schema_text(topic.schema))
    assert names(schema) == set(topic.model.model_fields)
    event = topic.model(**next(sample for sample in SAMPLES if sample["topic"] == topic.name)["event"])
    value = Codec().encode(topic.name, event)
    assert fastavro.schemaless_reader(io.BytesIO(value[10:]), fastavro.parse_schema(schema)) == event.model_dump()
