"""`claimledger judge` as a process, on real Kafka and Redis."""

import json
import os
import signal
import threading
import time

import pytest
import redis
from scripted_model import KEY, PROCEDURE, Raw, alert, answer, events_on, honest, procedure_text
from services import eventually, run_command, running

from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.redis import LocalRedis
from claimledger.schemas import ProcedureEvent, Record, Response
from claimledger.streams import Client
from claimledger.streams.kafka import Sender
from claimledger.validators import Procedure


def record(name, procedure_id="mail", **more):
    return Record(run_id="night", record_id=name, procedure_id=procedure_id, payload=json.dumps(alert(name)), **more)


def send(client, *events):
    for event in events:
        client.send(event)
    client.flush()


def send_to(client, partition, *records):
    sender = Sender(client.broker)
    for each in records:
        value = each if isinstance(each, bytes) else client.broker.codec.encode("records", each)
        sender.send_bytes("records", value, partition=partition)
    sender.flush()


def responses(client):
    return sorted(events_on(client.broker, "responses"), key=lambda each: (each.record_id, each.attempt))


def attempts(client):
    return [(each.record_id, each.attempt, each.final) for each in responses(client)]


def lag(client):
    committed = client.broker.committed("judge", ["records"])
    return sum(end - committed.get(partition, 0) for partition, end in client.broker.ends(["records"]).items())


def all_committed(client):
    eventually(lambda: lag(client) == 0, what="every offset to be committed")


def members(client):
    name = client.broker.full_name("judge")
    group = client.broker.admin.describe_consumer_groups([name])[name].result()
    return sum(bool(member.assignment.topic_partitions) for member in group.members)


@pytest.fixture
def gate():
    """An event that a script can wait for. It opens when the test ends."""
    event = threading.Event()
    yield event
    event.set()


def test_answers_bounces_and_gives_up_within_its_concurrency(settings, client, server, gate):
    def script(request):
        gate.wait(120)
        name = request.shown("id")
        if name == "down":
            return Raw(503, f"overloaded for {KEY} by Refunds")
        return answer(7) if name == "wrong" or (name, request.turn) == ("slip", 1) else honest(request)

    server.script = script
    plain = [f"a{number}" for number in range(9)]
    send_to(client, 0, b"not an event")
    send(client, *map(record, [*plain, "down", "slip", "wrong"]))
    with running(settings, "judge", "--concurrency", 3, env=server.env) as judge:
        eventually(lambda: len(server.requests) == 3)
        gate.set()
        all_committed(client)
    assert (judge.exit_code, server.most_at_once) == (0, 3)
    bounces = [("slip", 1, False), ("slip", 2, True), ("wrong", 1, False), ("wrong", 2, False), ("wrong", 3, True)]
    assert attempts(client) == [(name, 1, True) for name in [*plain, "down"]] + bounces
    assert responses(client)[9].error == "HTTP 503 on the last of 6 tries: overloaded for *** by Refunds"
    log = (settings.home / "judge.log").read_text()
    assert all(json.loads(line)["message"] for line in log.splitlines())
    assert not [secret for secret in (KEY, "Refunds", "B-70437") if secret in log]
    assert not any("B-70437" in json.dumps(request.body) for request in server.requests)


def test_nothing_is_paid_for_twice_even_with_redis_emptied_and_offsets_lost(settings, client, server):
    theirs = Response(run_id="night", record_id="theirs", response=answer())
    bouncing = Response(run_id="night", record_id="their-bounce", response=answer(7), final=False)
    send(client, theirs, bouncing, record("theirs"), record("their-bounce"), record("other", "chat"))
    client.publish_procedure(Procedure.parse(procedure_text(name="chat")))
    for partition in range(4):
        send_to(client, partition, record("twice"))
    with running(settings, "judge", "--procedure", "mail", env=server.env):
        eventually(lambda: ("twice", 1, True) in attempts(client))
    assert server.asked() == ["twice"]

    with redis.Redis.from_url(settings.redis) as connection:
        assert not connection.keys(f"{settings.prefix}judge*")
    with running(settings, "judge", env=server.env):  # another choice of procedures is another group
        all_committed(client)
    assert server.asked() == ["twice", "other"]
    assert len(responses(client)) == 4


def test_a_judge_killed_in_the_middle_of_a_bounce_goes_on(settings, client, server, gate):
    server.script = lambda request: answer(7) if request.turn == 1 else gate.wait(120) and answer()
    send(client, record("a"))
    with running(settings, "judge", env=server.env) as judge:
        eventually(lambda: len(server.requests) == 2)
        judge.kill()
    assert (attempts(client), lag(client)) == ([("a", 1, False)], 1)
    gate.set()
    with running(settings, "judge", env=server.env):
        all_committed(client)
    assert attempts(client) == [("a", 1, False), ("a", 2, True)]
    assert [request.turn for request in server.requests] == [1, 2, 2]
    assert server.requests[2].body == server.requests[1].body


def test_sigterm_publishes_the_calls_under_way_and_starts_no_more(settings, client, server, gate):
    server.script = lambda request: gate.wait(120) and honest(request)
    send_to(client, 0, *map(record, "abcde"))
    with running(settings, "judge", "--concurrency", 2, env=server.env) as judge:
        eventually(lambda: len(server.requests) == 2)
        os.kill(judge.pid, signal.SIGTERM)
        eventually(lambda: "stopping" in judge.last_words())
        gate.set()
        eventually(lambda: judge.exit_code is not None)
    assert (judge.exit_code, attempts(client), lag(client)) == (0, [("a", 1, True), ("b", 1, True)], 3)


def test_a_redis_outage_during_a_call_is_waited_out(settings, client, server, gate, tmp_path):
    server.script = lambda request: gate.wait(120) and honest(request)
    send(client, record("a"))
    with (
        LocalRedis(tmp_path) as own,
        running(settings.model_copy(update={"redis": own.url}), "judge", env=server.env) as judge,
    ):
        eventually(lambda: server.requests)
        own.kill()
        gate.set()
        eventually(lambda: "waiting: Redis" in judge.last_words())
        assert (attempts(client), lag(client)) == ([], 1)
        own.start()
        all_committed(client)
    assert (attempts(client), server.asked()) == ([("a", 1, True)], ["a"])


def test_it_goes_on_after_kafka_is_killed_during_a_call(settings, server, gate, tmp_path):
    server.script = lambda request: gate.wait(120) and honest(request)
    with LocalKafka(tmp_path) as own:
        client = Client(settings.model_copy(update={"kafka": own.address}))
        client.publish_procedure(PROCEDURE)
        send(client, record("before"))
        with running(client.settings, "judge", env=server.env) as judge:
            eventually(lambda: server.requests)
            own.kill()
            gate.set()
            eventually(lambda: "waiting: Kafka" in judge.last_words())
            own.start()
            client = Client(client.settings)
            send(client, record("after"))
            eventually(lambda: len(attempts(client)) == 2, timeout=180)
    assert server.asked() == ["before", "after"]


def test_a_rebalance_during_slow_calls_pays_once_and_loses_no_member(settings, client, server, gate):
    server.script = lambda request: gate.wait(120) and honest(request)
    impatient = {f"CLAIMLEDGER_KAFKA_OPTION_{name}_MS": "6000" for name in ("MAX_POLL_INTERVAL", "SESSION_TIMEOUT")}
    for partition in range(4):
        send_to(client, partition, record(f"a{partition}"))
    with running(settings, "judge", env=server.env | impatient):
        eventually(lambda: len(server.requests) == 4)
        with running(settings, "judge", env=server.env | impatient):
            eventually(lambda: members(client) == 2)
            time.sleep(max(7.0, server.requests[-1].at + 17 - time.monotonic()))  # past the poll interval and a lease
            assert (members(client), lag(client)) == (2, 4)
            gate.set()
            all_committed(client)
    assert sorted(server.asked()) == ["a0", "a1", "a2", "a3"]
    assert len(responses(client)) == 4


def test_records_wait_for_their_procedure_without_blocking_others(settings, client, server):
    client.publish_procedure(Procedure.parse(procedure_text(name="off")))
    send(client, ProcedureEvent(action="disabled", procedure_id="off"))
    waiting = [record(f"unknown{number}", "later") for number in range(150)]
    send_to(client, 0, record("disabled", "off"), *waiting, record("v2", procedure_version="2"), record("plain"))
    with running(settings, "judge", env=server.env):
        eventually(lambda: attempts(client))
    assert (server.asked(), lag(client)) == (["plain"], 153)

    with running(settings, "judge", env=server.env):
        send(client, ProcedureEvent(action="enabled", procedure_id="off"))
        eventually(lambda: len(attempts(client)) == 2)
        client.publish_procedure(Procedure.parse(procedure_text(name="later")))
        client.publish_procedure(second := Procedure.parse(procedure_text(2)))
        all_committed(client)
    assert len(server.asked()) == len(set(server.asked())) == len(responses(client)) == 153
    digests = {each.record_id: each.procedure_digest for each in responses(client)}
    assert (digests["plain"], digests["v2"]) == (PROCEDURE.digest, second.digest)


def test_a_waiting_record_is_let_go_after_the_horizon(settings, client, server):
    with running(settings.model_copy(update={"horizon_seconds": 3}), "judge", env=server.env) as judge:
        eventually(lambda: members(client))
        send(client, record("a", "never"))
        eventually(lambda: "waits until" in judge.last_words())
        all_committed(client)
    assert not server.requests


def test_a_failed_call_is_tried_again_only_when_its_record_is_sent_again(settings, client, server):
    server.script = lambda request: Raw(401) if request.shown("id") == "a" else answer()
    send(client, record("a"), record("a"), record("b"))
    with running(settings, "judge", env=server.env):
        all_committed(client)
        assert sorted(server.asked()) == ["a", "b"]
        server.script = honest
        send(client, record("a"), record("b"))
        all_committed(client)
    assert [(each.record_id, each.attempt, bool(each.error)) for each in responses(client)] == [
        ("a", 1, True),
        ("a", 2, False),
        ("b", 1, False),
    ]


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        ([], {}, "no model is configured"),
        (["--endpoint", "localhost:1", "--model", "m"], {}, "endpoint should be a URL"),
        (["--concurrency", "0"], {}, "concurrency should be"),
        ([], {"CLAIMLEDGER_JUDGE_API_KEY": f"{KEY}\n{KEY}"}, "api_key should be one line"),
        ([], {"CLAIMLEDGER_JUDGE_REQUEST": '{"stream": true}'}, "may not set stream"),
    ],
)
def test_wrong_options_are_named(arguments, env, message, tmp_path):
    refusal = run_command(None, "judge", "--home", tmp_path, *arguments, env=env, expect=2).stderr
    assert message in refusal
    assert KEY not in refusal
