"""Evidence from Kafka."""

from collections import defaultdict

from confluent_kafka import TIMESTAMP_LOG_APPEND_TIME, Message
from rig.avro import RECONCILIATION, RECORD, RESPONSE, RUN, VERDICT
from rig.topics import VERDICT_TOPICS, Topics
from rig.workload import PROCEDURE_FILE

from checker.evidence import Half, Pair, Report, Run, Verdict
from claimledger.validators import Procedure, verify


def _appended(message: Message) -> int:
    clock, at = message.timestamp()
    if clock != TIMESTAMP_LOG_APPEND_TIME:
        raise ValueError(f"{message.topic()} does not carry the broker's time")
    return at


def runs(topics: Topics) -> dict[str, Run]:
    found: dict[str, Run] = {}
    for message in topics.read("runs"):
        event = RUN.decode(message.value())
        run = found.setdefault(event["run_id"], Run(_appended(message), set()))
        run.keys.update(f"{event['run_id']}/{record_id}" for record_id in event["record_ids"])
    return found


def pairs(topics: Topics) -> dict[str, Pair]:
    """Runs `verify` on each. Copies share a key, so the first that is read is the first that was appended."""
    procedure = Procedure.load(PROCEDURE_FILE)
    found: dict[str, Pair] = defaultdict(Pair)
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for message in topics.read("records", "responses"):
        topic, key = message.topic().removeprefix(topics.prefix), message.key().decode()
        pair, half = found[key], Half(topic, message.partition(), message.offset(), _appended(message))
        if any(each.topic == topic for each in pair.halves):
            pair.duplicates += 1
            continue
        if topic == "records":
            pair.record, texts[key][topic] = half, RECORD.decode(message.value())["payload"]
        else:
            pair.response, texts[key][topic] = half, RESPONSE.decode(message.value())["response"]
        if pair.record and pair.response:
            both = texts.pop(key)
            pair.accepted = verify(procedure, both["records"], both["responses"]).status == "verified"
    return dict(found)


def verdicts(topics: Topics) -> list[Verdict]:
    found = []
    for message in topics.read(*VERDICT_TOPICS):
        event = VERDICT.decode(message.value())
        place = event["event_position"]
        verdict = Verdict(
            topic=message.topic().removeprefix(topics.prefix),
            at=_appended(message),
            id=event["verdict_id"],
            key=event["record_id"] and f"{event['run_id']}/{event['record_id']}",
            kind=event["kind"],
            codes=tuple(finding["code"] for finding in event["findings"]),
            supersedes=tuple(event["supersedes"]),
            superseded_by=event["superseded_by"],
            about=place and (place["topic"], place["partition"], place["offset"]),
        )
        found.append(verdict)
    return found


def reports(topics: Topics) -> list[Report]:
    found = []
    for message in topics.read("reconciliation"):
        event = RECONCILIATION.decode(message.value())
        if event["kind"] == "run":
            figures = (event[name] for name in ("run_id", "revision", "state", "judged", "verified", "gap"))
            missing = frozenset(f"{event['run_id']}/{each['record_id']}" for each in event["missing"])
            found.append(Report(_appended(message), *figures, missing))
    return found
