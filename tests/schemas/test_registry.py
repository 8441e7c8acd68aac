"""Confluent's real client, serializer and deserializer, against a stand-in for the registry's server."""

import base64

import pytest
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from registry_stand_in import RegistryStandIn

from claimledger.schemas.codec import Codec, schema_text
from claimledger.schemas.errors import ClaimledgerError, OutageError, UnreadableError
from claimledger.schemas.inputs import Record
from claimledger.schemas.registry import SchemaRegistry

RECORD = Record(run_id="night", record_id="007", procedure_id="dlp", payload='{"city": "Zürich"}')
CONTEXT = SerializationContext("team.records", MessageField.VALUE)


@pytest.fixture
def server():
    with RegistryStandIn() as stand_in:
        yield stand_in


def codec(server, **options):
    return Codec(SchemaRegistry(server.url, options, "team."))


def framed(schema_id):
    return b"\x00" + schema_id.to_bytes(4, "big") + b"\x02a"


def test_confluents_deserializer_reads_what_we_write(server):
    value = codec(server).encode("records", RECORD)
    assert AvroDeserializer(SchemaRegistryClient({"url": server.url}))(value, CONTEXT) == RECORD.model_dump()
    assert list(server.subjects) == ["team.records-value"]


def test_we_read_what_confluents_serializer_writes_under_the_producers_own_schema(server):
    fields = ", ".join(f'{{"name": "{name}", "type": "string"}}' for name in RECORD.model_fields_set)
    theirs = f'{{"type": "record", "name": "Alert", "fields": [{fields}]}}'
    value = AvroSerializer(SchemaRegistryClient({"url": server.url}), theirs)(RECORD.model_dump(), CONTEXT)
    assert codec(server).decode("records", value) == RECORD


def test_the_registry_is_asked_once(server):
    ours = codec(server)
    ours.decode("records", ours.encode("records", RECORD))
    server.failure = (503, b"")
    assert ours.decode("records", ours.encode("records", RECORD)) == RECORD


def test_read_access_is_enough_once_the_schema_is_registered(server):
    server.read_only = True
    with pytest.raises(OutageError, match=r"registering team\.records-value: HTTP 403"):
        codec(server).encode("records", RECORD)
    server.read_only = False
    SchemaRegistryClient({"url": server.url}).register_schema("team.records-value", Schema(schema_text("record")))
    server.read_only = True
    assert codec(server).encode("records", RECORD)[:5] == framed(1)[:5]


@pytest.mark.parametrize(
    "failure",
    [
        (500, {"error_code": 50001, "message": "Error in the backend data store"}),
        (401, {"error_code": 401, "message": "Unauthorized"}),
        (403, b"<html>Forbidden</html>"),
        (404, b"<html>A proxy with nothing behind it</html>"),
        (429, b""),
        (200, b"<html>Sign in</html>"),
        (200, {}),
    ],
    ids=str,
)
def test_a_failing_registry_is_an_outage_and_the_event_is_read_afterwards(server, failure):
    value = codec(server).encode("records", RECORD)
    reader = codec(server)
    server.failure = failure
    with pytest.raises(OutageError):
        reader.decode("records", value)
    server.failure = None
    assert reader.decode("records", value) == RECORD


def test_a_registry_that_is_gone_is_an_outage_that_names_no_password():
    with RegistryStandIn() as gone:
        ours = Codec(SchemaRegistry(gone.url.replace("://", "://ana:hunter2@"), {}, ""))
    for attempt in (lambda: ours.decode("records", framed(1)), lambda: ours.encode("records", RECORD)):
        with pytest.raises(OutageError, match=r"Schema Registry at 127\.0\.0\.1") as raised:
            attempt()
        assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("schema_id", [0, 99, 2**31, 2**32 - 1])
def test_an_unknown_id_is_unreadable(server, schema_id):
    with pytest.raises(UnreadableError, match=f"unknown schema \\(id {schema_id}\\)"):
        codec(server).decode("records", framed(schema_id))


def test_a_schema_of_another_kind_is_unreadable(server):
    schema_id = SchemaRegistryClient({"url": server.url}).register_schema("other", Schema("{}", "JSON"))
    with pytest.raises(UnreadableError, match="not self-contained Avro"):
        codec(server).decode("records", framed(schema_id))


def test_options_pass_through(server):
    server.authorization = "Basic " + base64.b64encode(b"ana:hunter2").decode()
    options = {"basic.auth.user.info": "ana:hunter2", "timeout": "5", "max.retries": "1"}
    assert codec(server, **options).encode("records", RECORD)[:5] == framed(1)[:5]
    with pytest.raises(ClaimledgerError, match=r"registry_options.*no\.such\.option"):
        codec(server, **{"no.such.option": "1"})
