"""A pipeline and a consumer that know only the contract: confluent-kafka, JSON, fastavro and the .avsc files."""

import io
import json
import time
import uuid
from pathlib import Path

import fastavro
from confluent_kafka import Consumer, Producer, TopicPartition
from fastavro.schema import fingerprint, to_parsing_canonical_form
from services import eventually

from claimledger.streams.kafka import Broker

PROCEDURE = """---
id: {id}
version: {version}
author: ana@example.com
verdicts: [Benign, Malicious]
withheld: [Secret]
---
Decide whether the sign-in is an attack.
"""
ALERT = {"action": "sign-in", "attempts": 3, "Secret": "hunter2-withheld"}


def procedure_text(id="triage", version=1):
    return PROCEDURE.format(id=id, version=version)


def answer(attempts=3, verdict="Benign"):
    claim = {"claim": "The attempts were counted", "field": "attempts", "value": attempts}
    return {"verdict": verdict, "reasoning": "An ordinary sign-in.", "claims": [claim]}


def _schemas():
    folder = Path(__file__).parents[2] / "schemas" / "avro"
    parsed = [fastavro.parse_schema(json.loads(path.read_text())) for path in folder.glob("*.avsc")]
    return {bytes.fromhex(fingerprint(to_parsing_canonical_form(each), "CRC-64-AVRO")): each for each in parsed}


class Wire:
    def __init__(self, settings):
        self.settings = settings
        self.broker = Broker(settings)
        self.broker.ensure_topics()
        self._producer = Producer({"bootstrap.servers": settings.kafka, "message.max.bytes": 2_000_000})
        self._consumer = Consumer({"bootstrap.servers": settings.kafka, "group.id": "wire", "fetch.wait.max.ms": 50})
        self._schemas = _schemas()
        self._events = {}
        outputs = ["verified", "requires-investigation", "reconciliation", "review-outcomes"]
        self._consumer.assign([TopicPartition(settings.prefix + t, n, 0) for t, n in self.broker.partitions(outputs)])

    def close(self):
        self._consumer.close()

    def raw(self, topic, value):
        """Sends bytes with no key, and returns their position. What is sent next gets a later time from the broker."""
        places = []

        def delivered(error, message):
            assert error is None, error
            places.append(f"{topic}:{message.partition()}:{message.offset()}")

        self._producer.produce(self.settings.prefix + topic, value, on_delivery=delivered)
        assert self._producer.flush(60) == 0
        time.sleep(0.002)
        return places[0]

    def send(self, topic, **fields):
        return self.raw(topic, json.dumps(fields).encode())

    def procedure(self, id="triage", version=1):
        return self.send("procedures", action="published", text=procedure_text(id, version))

    def run(self, ids, **fields):
        """Declares a run with a new id, and returns that."""
        fields = {"run_id": uuid.uuid4().hex[:8], "pipeline": "nightly", "found": len(ids), "record_ids": ids, **fields}
        self.send("runs", **fields)
        return fields["run_id"]

    def record(self, run_id, record_id, **fields):
        fields = {"procedure_id": "triage", "payload": ALERT, **fields}
        return self.send("records", run_id=run_id, record_id=record_id, **fields)

    def response(self, run_id, record_id, **fields):
        return self.send("responses", run_id=run_id, record_id=record_id, **{"response": answer(), **fields})

    def pair(self, run_id, record_id, **fields):
        self.record(run_id, record_id)
        self.response(run_id, record_id, **fields)

    def events(self, topic, **having):
        """Every event so far with these values, redeliveries too."""
        while batch := self._consumer.consume(1000, 0.02):
            for message in (each for each in batch if not each.error()):
                value = message.value()
                assert value[:2] == b"\xc3\x01"
                event = fastavro.schemaless_reader(io.BytesIO(value[10:]), self._schemas[value[2:10]])
                self._events.setdefault(message.topic().removeprefix(self.settings.prefix), []).append(event)
        return [each for each in self._events.get(topic, []) if all(each[k] == v for k, v in having.items())]

    def verdicts(self, **having):
        return self.events("verified", **having) + self.events("requires-investigation", **having)

    def verdict(self, **having):
        """Waits for a verdict with these values."""
        return eventually(lambda: self.verdicts(**having), what=f"a verdict with {having}")[0]

    def finding_at(self, place):
        """Waits for the verdict about the event at a position."""

        def found():
            return [
                each for each in self.verdicts() if each["event_position"] and place_of(each["event_position"]) == place
            ]

        return eventually(found, what=f"a verdict about {place}")[0]

    def reports(self, run_id):
        return self.events("reconciliation", kind="run", run_id=run_id)

    def report(self, run_id, **having):
        """Waits until the run's highest revision has these values."""

        def latest():
            report = max(self.reports(run_id), key=lambda each: each["revision"], default=None)
            assert report and all(report[key] == value for key, value in having.items()), report
            return report

        return eventually(latest, what=f"run {run_id} with {having}")


def place_of(position):
    return f"{position['topic']}:{position['partition']}:{position['offset']}"


def codes(verdict):
    return [finding["code"] for finding in verdict["findings"]]
