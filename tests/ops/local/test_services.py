import socket
from functools import partial

import pytest
import redis
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic
from services import eventually

from claimledger.ops.local.child import Child
from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.ports import remembered_port
from claimledger.ops.local.redis import LocalRedis
from claimledger.schemas.errors import ClaimledgerError


def test_kafka_keeps_a_transaction_through_kill_9(tmp_path):
    """The kill comes between the commit and its marker, and the restart races to write that, so it is repeated."""
    with LocalKafka(tmp_path / "Zoë's home") as kafka:
        connection = {"bootstrap.servers": kafka.address, "log_level": 0}
        for topic in ("first", "second", "third"):
            admin = AdminClient(connection)
            admin.create_topics([NewTopic(topic, 1)])[topic].result()
            producer = Producer({**connection, "transactional.id": topic})
            producer.init_transactions(60)
            producer.begin_transaction()
            producer.produce(topic, b"one")
            producer.commit_transaction(60)

            kafka.kill()
            kafka.start()

            consumer = Consumer({**connection, "group.id": "test"})
            consumer.assign([TopicPartition(topic, 0, 0)])
            assert eventually(partial(consumer.poll, 1), what=f"the event in {topic}").value() == b"one"
            consumer.close()
    assert not kafka.running


def test_redis_keeps_its_data_and_port_and_never_evicts(tmp_path):
    with LocalRedis(tmp_path / "a home") as first:
        redis.Redis.from_url(first.url).set("kept", "one")
        first.kill()
    with LocalRedis(tmp_path / "a home") as second, redis.Redis.from_url(first.url) as client:
        assert second.url == first.url
        assert client.get("kept") == b"one"
        assert client.info("memory")["maxmemory_policy"] == "noeviction"


def test_a_service_that_cannot_start_says_why(tmp_path):
    with pytest.raises(ClaimledgerError, match=r"(?s)Redis ended while starting.*no-such-option"):
        LocalRedis(tmp_path, ["--no-such-option", "1"]).start()


def test_a_remembered_port_that_is_taken_is_replaced(tmp_path):
    first = remembered_port(tmp_path / "port")
    with socket.create_server(("127.0.0.1", first)):
        second = remembered_port(tmp_path / "port")
    assert first != second == remembered_port(tmp_path / "port")


def test_a_child_that_ignores_sigterm_is_killed(tmp_path):
    child = Child(["sh", "-c", "trap '' TERM; echo deaf; sleep 600"], tmp_path / "log")
    eventually(lambda: child.last_words() == "deaf")
    child.stop(patience=0.1)
    assert child.exit_code == -9
