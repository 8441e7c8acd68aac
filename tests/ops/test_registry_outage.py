"""A real worker on real Kafka, between Confluent's serializer and deserializer. The registry is a stand-in."""

import json

from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from registry_stand_in import RegistryStandIn
from services import eventually, running
from wire import ALERT, Wire, answer

from claimledger.schemas.codec import schema_text
from claimledger.schemas.inputs import Record, Response
from claimledger.streams.kafka import Reader


def test_events_wait_out_a_registry_outage_and_only_an_unknown_id_is_unreadable(settings):
    with RegistryStandIn() as server:
        settings = settings.model_copy(update={"schema_registry": server.url, "deadline_seconds": 300})
        registry, wire = SchemaRegistryClient({"url": server.url}), Wire(settings)

        def context(topic):
            return SerializationContext(settings.prefix + topic, MessageField.VALUE)

        def send(topic, schema, event):
            wire.raw(topic, AvroSerializer(registry, schema_text(schema))(event.model_dump(), context(topic)))

        def published(topic):
            with Reader(wire.broker) as reader:
                messages = [each for batch in reader.read({}, wire.broker.ends([topic])) for each in batch]
            return [AvroDeserializer(registry)(message.value, context(topic)) for message in messages]

        wire.procedure()
        pair = {"run_id": "night", "record_id": "a"}
        send("records", "record", Record(**pair, procedure_id="triage", payload=json.dumps(ALERT)))
        send("responses", "response", Response(**pair, response=json.dumps(answer())))
        wire.raw("records", b"\x00\x00\x00\x03\xe7\x02a")

        server.failure = (503, b"")
        with running(settings, "worker") as worker:
            eventually(lambda: "Schema Registry" in worker.last_words(50))
            assert published("verified") == published("requires-investigation") == []
            server.failure = None
            [verified] = eventually(lambda: published("verified"))
            [flagged] = eventually(lambda: published("requires-investigation"))
        wire.close()

    assert verified["record_id"] == "a"
    assert "unknown schema (id 999)" in flagged["findings"][0]["message"]
