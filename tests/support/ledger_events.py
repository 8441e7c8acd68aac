"""Events for the ledger's tests, made by hand so that no worker is needed."""

import json

from claimledger.schemas import ProcedureEvent, Reconciliation, Record, Response, ReviewOutcome, VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.topics import TOPICS
from claimledger.schemas.verdict import Finding
from claimledger.streams.clock import now
from claimledger.streams.kafka import Broker, Sender
from claimledger.validators import Procedure

SECRET = "hunter2-never-stored"
PAYLOAD = json.dumps({"user": "kim@example.com", "files": 3, "secret": SECRET})
ANSWER = json.dumps({"verdict": "Benign", "claims": [{"claim": "3 files were sent.", "field": "files", "value": 3}]})


def procedure(version="1", name="triage", more="withheld: [secret]"):
    return Procedure.parse(
        f"---\nid: {name}\nversion: '{version}'\nauthor: ann\nverdicts: [Benign, Violation]\n{more}\n---\nJudge it.\n"
    )


def published(version="1", **changes):
    return ProcedureEvent(action="published", by="ann", text=procedure(version, **changes).text)


def record(record_id, run_id="run", **changes):
    fields = {"procedure_id": "triage", "procedure_version": "1", "payload": PAYLOAD} | changes
    return Record(run_id=run_id, record_id=record_id, **fields)


def response(record_id, run_id="run", **changes):
    return Response(run_id=run_id, record_id=record_id, **{"response": ANSWER} | changes)


def verified(verdict_id, **changes):
    fields = {
        "status": "verified",
        "verdict": "Benign",
        "model_verdict": "Benign",
        "kind": "answer",
        "run_id": "run",
        "record_id": verdict_id,
        "rank": 2,
        "procedure_id": "triage",
        "procedure_version": "1",
    }
    return VerdictEvent(verdict_id=verdict_id, **fields | changes)


def flagged(verdict_id, code="value_mismatch", field="files", **changes):
    fields = {
        "status": "requires_investigation",
        "verdict": "Requires investigation",
        "findings": [Finding(code=code, field=field, message=f"A {code}.")],
    }
    return verified(verdict_id, **fields | changes)


def outcome(verdict_id, reviewer, at=1, **changes):
    fields = {
        "review_id": f"{verdict_id}/{reviewer}/{at}",
        "decision": "agree",
        "status": "accepted",
        "verdict": "Benign",
        "model_verdict": "Benign",
        "verdict_status": "verified",
        "procedure_id": "triage",
        "procedure_version": "1",
        "review_position": Position(topic="reviews", partition=0, offset=at),
    }
    return ReviewOutcome(verdict_id=verdict_id, reviewer=reviewer, reviewed_at=at, **fields | changes)


def reconciled(run_id, state, revision=1, **changes):
    fields = {"kind": "run", "pipeline": "night", "as_of": now(), "window_start": 0, "window_end": 1, "began_at": 1000}
    return Reconciliation(run_id=run_id, state=state, revision=revision, **fields | changes)


class Topics:
    """Sends each event to its topic, on partition 0, so that a test knows the offsets."""

    def __init__(self, settings):
        self.broker = Broker(settings)
        self.broker.ensure_topics()
        self.sender = Sender(self.broker)

    def send(self, *events, replaces=None):
        for event in events:
            topic = getattr(event, "topic", None) or next(t.name for t in TOPICS.values() if t.model is type(event))
            self.sender.send_bytes(topic, self.broker.codec.encode(topic, event), partition=0, replaces=replaces)
        self.sender.flush()

    def send_bytes(self, topic, value, replaces=None):
        self.sender.send_bytes(topic, value, partition=0, replaces=replaces)
        self.sender.flush()

    def next_position(self, topic):
        return Position(topic=topic, partition=0, offset=self.broker.ends([topic])[topic, 0])

    def expire(self, topic, before):
        """As retention does."""
        for deletion in self.broker.admin.delete_records([self.broker.topic_partition((topic, 0), before)]).values():
            deletion.result()


def all_rows(ledger):
    """Each table's rows, in a fixed order."""
    tables = ledger.database.column(
        "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine != 'View'"
        " AND name NOT IN ('checkpoints', 'migrations')"
    )
    return {name: sorted(ledger.database.rows(f"SELECT * FROM {name} FINAL"), key=repr) for name in tables}
