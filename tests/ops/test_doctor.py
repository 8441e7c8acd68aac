"""Secured connections are in test_secured_cluster.py."""

import re

import pytest
from confluent_kafka.admin import NewTopic
from registry_stand_in import RegistryStandIn
from services import eventually, run_command

from claimledger.ops.doctor import clickhouse, console, redis, registry
from claimledger.ops.doctor.topic_settings import examine_settings
from claimledger.ops.local.ports import free_port
from claimledger.ops.local.redis import LocalRedis
from claimledger.schemas.codec import schema_text
from claimledger.schemas.registry import SchemaRegistry
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings


def levels(results):
    return [result.level for result in results]


def test_with_nothing_configured_it_says_what_to_run(tmp_path):
    said = run_command(None, "doctor", "--home", tmp_path, expect=1).stdout
    assert "run `claimledger up`, or set CLAIMLEDGER_KAFKA" in said


def test_it_creates_nothing_and_accepts_the_topics_that_we_create(settings):
    broker = Broker(settings)
    assert run_command(settings, "doctor").stdout.count("will be created on start") == len(TOPICS)
    assert not [name for name in broker.admin.list_topics(timeout=60).topics if name.startswith(settings.prefix)]
    broker.ensure_topics()
    said = run_command(settings, "doctor").stdout
    assert len(re.findall(f"^ok +{settings.prefix}.*partitions", said, re.MULTILINE)) == len(TOPICS)


def test_a_topic_made_with_the_brokers_defaults_fails_with_the_command_to_run(settings):
    broker, name = Broker(settings), f"{settings.prefix}procedures"
    broker.admin.create_topics([NewTopic(name, 3)])[name].result()
    said = eventually(lambda: run_command(settings, "doctor", expect=1).stdout)
    assert "must have one partition" in said
    assert f"--topic {name} --add-config retention.ms=-1" in said
    assert f"--topic {name} --add-config message.timestamp.type=LogAppendTime" in said


@pytest.mark.parametrize(
    ("key", "value", "level"),
    [
        ("cleanup.policy", "compact,delete", "fail"),
        ("max.message.bytes", "100000", "fail"),
        ("retention.ms", "3600000", "fail"),
        ("retention.ms", str(90 * 86_400_000), "warn"),
        ("retention.bytes", "1000000", "warn"),
        ("unclean.leader.election.enable", "true", "fail"),
        ("min.insync.replicas", "1", "warn"),
    ],
)
def test_each_wrong_topic_setting_is_named(tmp_path, key, value, level):
    [result] = examine_settings(Settings(home=tmp_path), "records", {key: value}, copies=3)
    assert (result.level, result.message.split()[0]) == (level, key)
    assert f"--add-config {key}=" in result.fix


def test_retention_is_held_against_the_settings_and_the_horizon(tmp_path):
    def examined(days):
        settings = Settings(home=tmp_path, retention_days={"records": days})
        return levels(examine_settings(settings, "records", {"retention.ms": str(days * 86_400_000)}, copies=1))

    assert (examined(14), examined(13)) == ([], ["fail"])


def test_a_redis_that_evicts_fails(tmp_path):
    with LocalRedis(tmp_path, ["--maxmemory-policy", "volatile-lru", "--appendonly", "no"]) as server:
        results = list(redis.examine(Settings(home=tmp_path, redis=server.url)))
    assert levels(results) == ["fail", "warn"]
    assert "maxmemory-policy noeviction" in results[0].fix


@pytest.mark.parametrize(
    ("setting", "scheme", "module"),
    [
        ("redis", "redis", redis),
        ("redis", "http", redis),
        ("clickhouse", "http", clickhouse),
        ("clickhouse", "tcp", clickhouse),
        ("schema_registry", "http", registry),
        ("console_url", "http", console),
    ],
)
def test_a_service_that_does_not_answer_fails(tmp_path, setting, scheme, module):
    settings = Settings(home=tmp_path, **{setting: f"{scheme}://127.0.0.1:{free_port()}"})
    assert levels(module.examine(settings)) == ["fail"]


def test_the_registry_is_asked_for_each_subject(tmp_path):
    with RegistryStandIn() as server:
        settings = Settings(home=tmp_path, schema_registry=server.url)
        assert levels(registry.examine(settings)) == ["warn"]
        assert server.subjects == {}
        for name, topic in TOPICS.items():
            SchemaRegistry(server.url, {}, settings.prefix).id_for(name, schema_text(topic.schema))
        assert levels(registry.examine(settings)) == ["ok"]
