"""Compares a topic's settings on the cluster with those that it is declared with."""

from collections.abc import Iterator, Mapping
from typing import Literal

from claimledger.ops.doctor.result import Result
from claimledger.schemas.limits import MAX_EVENT_BYTES
from claimledger.schemas.topics import TOPICS
from claimledger.streams.settings import Settings

_KAFKA_DEFAULT_MESSAGE_BYTES = 1_048_588
_ROOM_FOR_KEY_AND_HEADERS = 20_000
_HORIZONS_TO_KEEP = 2
"""A rebuild of Redis reads back this far."""

_Problem = tuple[Literal["warn", "fail"], str, str]
"""The level, the setting, and what follows from its present value."""


def creation_command(settings: Settings, name: str) -> str:
    topic = TOPICS[name]
    options = [f"--topic {settings.prefix}{name}", f"--partitions {settings.partitions if topic.high_volume else 1}"]
    if settings.replication_factor > 0:
        options.append(f"--replication-factor {settings.replication_factor}")
    options += [f"--config {key}={value}" for key, value in topic.config(settings.retention_days.get(name)).items()]
    return f"kafka-topics.sh --bootstrap-server {settings.kafka} --create {' '.join(options)}"


def examine_settings(settings: Settings, name: str, actual: Mapping[str, str], copies: int) -> Iterator[Result]:
    """Only what is wrong. A setting that the broker does not report is taken to be right."""
    full_name = settings.prefix + name
    wanted = TOPICS[name].config(settings.retention_days.get(name)) | {
        "max.message.bytes": str(_KAFKA_DEFAULT_MESSAGE_BYTES),
        "min.insync.replicas": "2",
        "unclean.leader.election.enable": "false",
    }
    found = wanted | dict(actual)
    shortest_ms = _HORIZONS_TO_KEEP * settings.horizon_seconds * 1000
    for level, key, why in _problems(name, found, wanted, copies, shortest_ms):
        alter = f"--alter --topic {full_name} --add-config {key}={wanted[key]}"
        fix = f"kafka-configs.sh --bootstrap-server {settings.kafka} {alter}"
        yield Result(level, full_name, f"{key} is {found[key]}: {why}", fix)
    if 0 <= int(wanted["retention.ms"]) < shortest_ms:
        why = "retention_days is shorter than two horizons, so open runs could not be rebuilt"
        yield Result("fail", full_name, why, "raise retention_days, or lower horizon_seconds")


def _problems(
    name: str, found: Mapping[str, str], wanted: Mapping[str, str], copies: int, shortest_ms: float
) -> Iterator[_Problem]:
    if "compact" in found["cleanup.policy"]:
        yield "fail", "cleanup.policy", "compaction drops events that share a key"
    if found["message.timestamp.type"] != wanted["message.timestamp.type"]:
        yield "fail", "message.timestamp.type", "deadlines need the broker's own time"
    if int(found["max.message.bytes"]) < MAX_EVENT_BYTES + _ROOM_FOR_KEY_AND_HEADERS:
        yield "fail", "max.message.bytes", "the largest events would be refused"
    if found["retention.ms"] != wanted["retention.ms"]:
        if name == "procedures":
            yield "fail", "retention.ms", "procedures must never expire"
        elif 0 <= int(found["retention.ms"]) < shortest_ms:
            yield "fail", "retention.ms", "that is shorter than two horizons, so open runs could not be rebuilt"
        else:
            yield "warn", "retention.ms", "that is not what retention_days says"
    if found["retention.bytes"] != wanted["retention.bytes"]:
        yield "fail" if name == "procedures" else "warn", "retention.bytes", "a busy night can push out unread events"
    if found["unclean.leader.election.enable"] == "true":
        yield "fail", "unclean.leader.election.enable", "a failover can lose acknowledged events"
    if copies >= 3 and int(found["min.insync.replicas"]) < 2:
        yield "warn", "min.insync.replicas", "an acknowledged event may be on one disk only"
