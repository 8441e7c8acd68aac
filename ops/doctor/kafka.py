"""Whether Kafka answers, and lets us use our topics and groups."""

from collections.abc import Iterator

from confluent_kafka import KafkaError, KafkaException, TopicCollection
from confluent_kafka.admin import AclOperation, ConfigResource, ResourceType  # type: ignore[attr-defined]
from confluent_kafka.cimpl import NewTopic

from claimledger.ops.doctor.result import Result
from claimledger.ops.doctor.topic_settings import creation_command, examine_settings
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker
from claimledger.streams.kafka.broker import TIMEOUT
from claimledger.streams.settings import Settings

_HINTS = {
    "kafka option": "correct it in [kafka_options]; the names are librdkafka's",
    "certificate verify": "set ssl.ca.location in [kafka_options] to the CA that signed the broker's certificate",
    "authentication error": "check sasl.mechanism, sasl.username and sasl.password in [kafka_options]",
    "ssl": "check that security.protocol in [kafka_options] matches the listener",
    "disconnected": "check that security.protocol in [kafka_options] matches the listener",
    "": "check CLAIMLEDGER_KAFKA, and that this machine can reach the listeners that the cluster advertises",
}
"""The first whose key is in the error."""


def examine(settings: Settings) -> Iterator[Result]:
    if settings.kafka is None:
        yield Result("fail", "Kafka", "is not configured", "run `claimledger up`, or set CLAIMLEDGER_KAFKA")
        return
    try:
        broker = Broker(settings.model_copy(update={"schema_registry": None}))
        with broker.asking():
            brokers = len(broker.admin.list_topics(timeout=TIMEOUT).brokers)
        protocol = settings.kafka_options.get("security.protocol", "plaintext")
        yield Result("ok", "Kafka", f"{settings.kafka} over {protocol.upper()}, brokers: {brokers}")
        there = []
        for name in TOPICS:
            with broker.asking():
                exists, results = _examine_topic(broker, name, brokers)
            there += [name] if exists else []
            yield from results
        if there:
            yield _examine_groups(broker, there[0])
    except ClaimledgerError as error:
        hint = next(hint for sign, hint in _HINTS.items() if sign in str(error).lower())
        yield Result("fail", "Kafka", str(error), hint)


def _examine_topic(broker: Broker, name: str, brokers: int) -> tuple[bool, list[Result]]:
    full_name = broker.full_name(name)
    try:
        topic = broker.admin.describe_topics(
            TopicCollection([full_name]), include_authorized_operations=True, request_timeout=TIMEOUT
        )[full_name].result()
    except KafkaException as failure:
        if failure.args[0].code() == KafkaError.TOPIC_AUTHORIZATION_FAILED:
            return False, [Result("fail", full_name, "is hidden by an ACL", "allow Read and Write on it")]
        if failure.args[0].code() == KafkaError.UNKNOWN_TOPIC_OR_PART:
            return False, [_missing(broker, name)]
        raise

    problems = []
    allowed = topic.authorized_operations
    lacking = [each.name.title() for each in (AclOperation.READ, AclOperation.WRITE) if allowed and each not in allowed]
    if lacking:
        what = " and ".join(lacking)
        problems.append(Result("warn", full_name, f"this user lacks {what}", f"allow {what}, if its role needs that"))
    if name == "procedures" and len(topic.partitions) != 1:
        problems.append(Result("fail", full_name, "must have one partition, for its order", "create it again with one"))
    copies = min(len(partition.replicas) for partition in topic.partitions)
    if copies == 1 and brokers > 1:
        problems.append(Result("warn", full_name, "has one copy, so one disk can lose it", "add replicas"))
    try:
        [answer] = broker.admin.describe_configs(
            [ConfigResource(ResourceType.TOPIC, full_name)], request_timeout=TIMEOUT
        ).values()
        actual = {key: entry.value for key, entry in answer.result().items()}
        problems += examine_settings(broker.settings, name, actual, copies)
    except KafkaException as failure:
        if failure.args[0].code() != KafkaError.TOPIC_AUTHORIZATION_FAILED:
            raise
        problems.append(Result("warn", full_name, "its settings could not be checked", "allow DescribeConfigs on it"))
    return True, problems or [Result("ok", full_name, f"partitions: {len(topic.partitions)}, copies: {copies}")]


def _missing(broker: Broker, name: str) -> Result:
    if broker.settings.create_topics and _may_create(broker, name):
        return Result("ok", broker.full_name(name), "is missing, and will be created on start")
    fix = creation_command(broker.settings, name)
    return Result("fail", broker.full_name(name), "is missing, and we may not create it", fix)


def _may_create(broker: Broker, name: str) -> bool:
    """A dry run."""
    topic = NewTopic(broker.full_name(name), num_partitions=1, replication_factor=broker.settings.replication_factor)
    [answer] = broker.admin.create_topics([topic], validate_only=True, request_timeout=TIMEOUT).values()
    return answer.exception() is None


def _examine_groups(broker: Broker, topic: str) -> Result:
    groups = f"groups {broker.full_name('*')}"
    try:
        for group in ("join", "reconcile", "review"):
            broker.committed(group, [topic])
    except ClaimledgerError as error:
        return Result("fail", groups, str(error), f"allow Read on the groups that start with {broker.full_name('')}")
    return Result("ok", groups, "their offsets can be read")
