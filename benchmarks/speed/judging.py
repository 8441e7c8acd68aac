"""What the floor and the Faust program do with a pair: the worker's verdict event, by the shortest way."""

import time

from rig.avro import RECORD, RESPONSE, VERDICT, Event
from rig.workload import PROCEDURE_FILE

from claimledger.schemas.position import digest
from claimledger.streams import ranks
from claimledger.validators import VERSION, Procedure, verify

_PROCEDURE = Procedure.load(PROCEDURE_FILE)
_SAME_FOR_ALL = {
    "kind": "answer",
    "rank": ranks.answer(1, 0),
    "procedure_id": _PROCEDURE.id,
    "procedure_version": _PROCEDURE.version,
    "procedure_digest": _PROCEDURE.digest,
    "verifier_version": VERSION,
}


def decode(full_topic: str, partition: int, offset: int, timestamp: int, value: bytes) -> Event:
    """A record or a response, with its position."""
    topic = full_topic.rpartition(".")[2]
    event = (RECORD if topic == "records" else RESPONSE).decode(value)
    event["position"] = {"topic": topic, "partition": partition, "offset": offset, "timestamp": timestamp}
    return event


def judge(first: Event, second: Event) -> tuple[str, bytes]:
    """The topic and the encoded verdict for a record and a response, in either order."""
    record, response = (first, second) if "payload" in first else (second, first)
    verdict = verify(_PROCEDURE, record["payload"], response["response"])
    record_digest = digest(record["procedure_id"], record["procedure_version"], record["payload"])
    response_digest = digest(response["response"], "", "")
    event = {
        **verdict.model_dump(),
        **_SAME_FOR_ALL,
        **{
            name: response[name]
            for name in ("run_id", "record_id", "attempt", "model", "input_tokens", "output_tokens")
        },
        "verdict_id": digest("answer", record["run_id"], record["record_id"], "1.0", record_digest, response_digest),
        "judged_at": time.time_ns() // 1_000_000,
        "record_digest": record_digest,
        "record_position": record["position"],
        "response_digest": response_digest,
        "response_position": response["position"],
    }
    return "verified" if verdict.status == "verified" else "requires-investigation", VERDICT.encode(event)
