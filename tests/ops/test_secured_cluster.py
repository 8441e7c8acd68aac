"""The product on a secured cluster, where each program has exactly the ACLs that docs/deploying.md gives it."""

import json
import re
import shlex
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import redis
from confluent_kafka.admin import NewTopic
from secured import SecuredKafka, secured_redis, write_certificate
from services import eventually, run_command, running
from wire import ALERT, answer, procedure_text

from claimledger.ops.auth.local import local_token
from claimledger.ops.local.ports import free_port
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams import Client
from claimledger.streams.kafka import Broker, Sender
from claimledger.streams.settings import Settings

MANUAL = (Path(__file__).parents[2] / "docs" / "deploying.md").read_text()
ACLS = re.findall(r"^\| (\w+) \| ([\w, ]+) \| (topic|group) \| (.+) \|$", MANUAL, re.MULTILINE)
REDIS_USER = re.search(r"^ACL SETUSER (.+)$", MANUAL, re.MULTILINE)[1]
PASSWORD = "correct-horse-7"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    ca, server = write_certificate(folder)
    rules = REDIS_USER.replace("PASSWORD", PASSWORD).split()
    with SecuredKafka(folder / "kafka", server) as kafka, secured_redis(folder / "redis", ca, server, rules) as address:
        for role in {role for role, *_ in ACLS}:
            kafka.add_user(role, PASSWORD)
        for role, operations, kind, names in ACLS:
            for operation in operations.split(", "):
                for name in re.findall("`(.+?)`", names):
                    kafka.allow(role, operation, kind, f"claimledger.{name}")

        def user(role, options=None, **changes):
            login = {"sasl.mechanism": "SCRAM-SHA-512", "sasl.username": role, "sasl.password": PASSWORD}
            tls = {"security.protocol": "SASL_SSL", "ssl.ca.location": str(ca)}
            values = {
                "home": folder / role,
                "kafka": kafka.secure_address,
                "kafka_options": login | tls | (options or {}),
                "redis": f"rediss://claimledger:{PASSWORD}@{address}/0?ssl_ca_certs={ca}",
            }
            return Settings(**values | changes)

        yield SimpleNamespace(kafka=kafka, user=user)


@pytest.fixture(scope="module")
def topics(cluster):
    """Made by an administrator, from the commands that `doctor` prints."""
    advice = run_command(cluster.user("operator"), "doctor", expect=1).stdout
    for command in re.findall(r"fix: (kafka-topics\.sh .*)", advice):
        words = shlex.split(command)
        following = list(pairwise(words))
        config = dict(value.split("=") for flag, value in following if flag == "--config")
        topic = NewTopic(dict(following)["--topic"], int(dict(following)["--partitions"]), config=config)
        cluster.kafka.admin.create_topics([topic])[topic.topic].result()
    eventually(lambda: run_command(cluster.user("operator"), "doctor"))


def test_doctor_is_content_once_its_advice_is_followed(cluster, topics):
    said = run_command(cluster.user("operator"), "doctor").stdout
    assert "0 failures, 0 warnings" in said
    assert "SASL_SSL" in said
    assert PASSWORD not in said


def test_a_worker_that_may_not_create_topics_names_them(cluster):
    done = run_command(cluster.user("worker", prefix="claimledger.other."), "worker", expect=2)
    assert "claimledger.other.records" in done.stderr
    assert "doctor" in done.stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [({"sasl.password": "wrong-battery-9"}, "sasl.password"), ({"ssl.ca.location": "probe"}, "ssl.ca.location")],
)
def test_doctor_names_the_option_that_keeps_us_out(cluster, options, advice):
    settings = cluster.user("operator", options)
    settings = settings.model_copy(update={"redis": settings.redis.replace(PASSWORD, "wrong-battery-9")})
    done = run_command(settings, "doctor", expect=1)
    assert re.search(f"fail  Kafka: .*\n +fix: .*{advice}", done.stdout)
    assert re.search("fail  Redis: .*\n +fix: .*password", done.stdout)
    assert "wrong-battery" not in done.stdout + done.stderr


def test_a_pipeline_cannot_publish_a_verdict(cluster, topics):
    sender = Sender(Broker(cluster.user("pipeline")))
    with pytest.raises(ClaimledgerError, match=r"(?i)authorization"):
        sender.send_bytes("verified", b"{}")
        sender.flush()


def test_alerts_go_all_the_way_to_a_reviewed_verdict(cluster, topics, tmp_path):
    serve, worker, port = cluster.user("serve"), cluster.user("worker"), free_port()
    (tmp_path / "triage.md").write_text(procedure_text())
    run_command(cluster.user("operator"), "procedure", "publish", tmp_path / "triage.md")

    def publish(run_id):
        with Client(cluster.user("pipeline")) as client, client.run("nightly", "triage", run_id=run_id) as run:
            run.found([{"id": "sound", **ALERT}, {"id": "wrong", **ALERT}])
            run.respond("sound", answer())
            run.respond("wrong", answer(attempts=4))

    def get(path):
        try:
            response = api.get(path)
        except httpx.TransportError as error:
            raise AssertionError(error) from None
        assert response.is_success, response.text
        return response

    with ExitStack() as stack:
        stack.enter_context(running(worker, "worker"))
        stack.enter_context(running(serve, "serve", "--port", port))
        headers = {"Authorization": f"Bearer {local_token(serve.home)}"}
        api = stack.enter_context(httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60))

        publish("first")
        eventually(lambda: get("/api/run?run_id=first").json()["state"] == "complete")
        verified = next(iter(Client(cluster.user("consumer")).verified("soar", idle_seconds=90)))
        assert verified.record_id == "sound"

        # A worker whose Redis is emptied reads back what it has published, which takes more of its ACLs.
        with redis.Redis.from_url(worker.redis) as client:
            client.unlink(*client.scan_iter("claimledger.*"))
        publish("second")
        eventually(lambda: get("/api/run?run_id=second").json()["state"] == "complete")

        [flagged] = eventually(lambda: get("/api/verdicts?scope=queue&run_id=first").json()["items"])
        api.post("/api/reviews", json={"verdict_id": flagged["verdict_id"], "decision": "agree"}).raise_for_status()
        [review] = eventually(lambda: get(f"/api/verdicts/{flagged['verdict_id']}").json()["reviews"])
        assert review["status"] == "accepted"
        assert "claimledger_consumer_lag" in get("/metrics").text

    logs = (worker.home / "worker.log").read_text() + (serve.home / "serve.log").read_text()
    assert all(json.loads(line)["message"] for line in logs.splitlines())
    for unwanted in (PASSWORD, ALERT["Secret"], "An ordinary sign-in", "uthorization failed"):
        assert unwanted not in logs
