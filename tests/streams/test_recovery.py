"""Redis is a projection: emptied or rolled back, it is made again from the topics, and nothing is judged twice."""

import sys
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewTopic
from services import environment, eventually, running
from turning import turning
from wire import ALERT, Wire, answer, codes

from claimledger.ops.local.child import Child
from claimledger.schemas.topics import TOPICS
from claimledger.streams import worker
from claimledger.streams.engine.store import connect
from claimledger.streams.join import verdicts
from claimledger.streams.kafka import Broker


@contextmanager
def working(wire):
    with ExitStack() as stack:
        yield [stack.enter_context(turning(wire, kind)) for kind in worker.AGENTS]


def snapshot(wire):
    redis = connect(wire.settings)
    return {
        key: dumped
        for key in redis.keys(wire.settings.prefix + "*")
        if b"active:" not in key and (dumped := redis.dump(key))
    }


def restore(wire, keys):
    redis = connect(wire.settings)
    pipeline = redis.pipeline().delete(*redis.keys(wire.settings.prefix + "*"))
    for key, dumped in keys.items():
        pipeline.restore(key, 0, dumped, replace=True)
    pipeline.execute()


def settle(wire):
    """Returns once everything sent so far has had its effect."""
    wire.report(wire.run(["nothing"], deadline_seconds=0), state="gap")


@pytest.mark.parametrize("loss", ["emptied", "rolled back", "rolled back while stopped", "rebuilt on request"])
def test_lost_state_comes_back_and_nothing_is_published_twice(own_wire, loss):
    wire = own_wire(deadline_seconds=600)
    with ExitStack() as stack:
        stack.enter_context(working(wire))
        settle(wire)
        old = snapshot(wire)
        run = wire.run(["judged", "retried", "disputed", "waiting"], every_seconds=3600)
        short = wire.run(["timed-out"], deadline_seconds=0)
        wire.pair(run, "judged")
        wire.pair(run, "retried", response=answer(attempts=9), final=False)
        wire.record(run, "disputed")
        wire.record(run, "disputed", payload=ALERT | {"action": "reset"})
        wire.record(run, "waiting")
        wire.record(short, "timed-out")
        wire.raw("records", b"no event")
        timeout, first = wire.verdict(run_id=short), wire.verdict(record_id="retried")
        wire.send("reviews", verdict_id=first["verdict_id"], reviewer="bo", decision="agree")
        eventually(lambda: wire.events("review-outcomes"))
        settle(wire)

        if loss == "rebuilt on request":
            worker.rebuild(wire.broker)
        elif loss == "rolled back while stopped":
            stack.close()
            restore(wire, old)
            stack.enter_context(working(wire))
        else:
            restore(wire, {} if loss == "emptied" else old)

        wire.pair(run, "judged")
        wire.response(run, "retried", attempt=2)
        wire.response(run, "waiting")
        wire.response(run, "disputed")
        wire.response(short, "timed-out")
        wire.report(run, state="complete", judged=4, verified=3)
        wire.report(short, state="complete")
        settle(wire)
    assert wire.verdict(record_id="timed-out", kind="answer")["supersedes"] == [timeout["verdict_id"]]
    assert wire.verdict(record_id="retried", attempt=2)["supersedes"] == [first["verdict_id"]]
    assert Counter(each["kind"] for each in wire.verdicts()) == {
        "answer": 6,
        "timeout": 1,
        "conflict": 1,
        "unreadable": 1,
    }
    assert len(wire.events("review-outcomes")) == 1
    revisions = [each["revision"] for each in wire.reports(run)]
    assert revisions == sorted(set(revisions))
    assert worker.left_to_replay(wire.broker) == 0


def test_a_rebuild_keeps_closed_runs_closed_and_a_silent_pipeline_watched(own_wire):
    wire = own_wire(deadline_seconds=1, horizon_seconds=3, window_seconds=1)
    with working(wire) as runners:
        run = wire.run(["a", "b"], pipeline="watched", every_seconds=1)
        wire.pair(run, "a")
        wire.record(run, "b")
        final = wire.report(run, final=True)
        eventually(lambda: all(runner.agent.since > final["window_end"] for runner in runners[:2]))
        restore(wire, {})
        assert codes(wire.finding_at(wire.response(run, "b"))) == ["late_event"]
        rebuilt_at = wire.report(wire.run([]), state="quiet")["as_of"]
        eventually(
            lambda: wire.events("reconciliation", kind="window", pipeline="watched")[-1]["window_start"] > rebuilt_at
        )
    assert wire.report(run) == final
    assert len(wire.verdicts(run_id=run)) == 3
    assert len(wire.events("reconciliation", kind="run", pipeline="watched", state="silent")) == 1


def test_topics_without_append_times_are_replayed_whole(new_settings):
    with new_settings(deadline_seconds=600) as settings:
        broker = Broker(settings)
        for created in broker.admin.create_topics([NewTopic(settings.prefix + name, 2) for name in TOPICS]).values():
            created.result()
        wire = Wire(settings)
        wire.procedure()
        with working(wire):
            run = wire.run(["a"])
            record = f'{{"run_id": "{run}", "record_id": "a", "procedure_id": "triage", "payload": {{"attempts": 3}}}}'
            wire._producer.produce(settings.prefix + "records", record, timestamp=1000)
            settle(wire)
            restore(wire, {})
            wire.response(run, "a")
            wire.report(run, state="complete", verified=1)
        assert len(wire.verdicts()) == 1
        wire.close()


def test_retention_that_has_removed_what_a_rebuild_needs_is_named(own_wire):
    wire = own_wire(partitions=1)
    wire.pair("run", "a")
    assert worker.retention_gaps(wire.broker) == []
    for deleted in wire.broker.admin.delete_records([TopicPartition(wire.settings.prefix + "records", 0, 1)]).values():
        deleted.result()
    assert worker.retention_gaps(wire.broker) == ["records:0"]


def test_redis_alone_tells_whether_workers_run(own_wire):
    wire = own_wire()
    without_kafka = wire.settings.model_copy(update={"kafka": None})
    assert not worker.any_running(without_kafka)
    with working(wire):
        settle(wire)
        worker.rebuild(wire.broker)
        assert worker.any_running(without_kafka)
    assert not worker.any_running(without_kafka)


def test_our_own_exception_is_that_pairs_finding(own_wire, monkeypatch):
    verify_pair = verdicts.verify_pair

    def faulty(procedure, payload, response):
        return {}[payload] if response.record_id == "culprit" else verify_pair(procedure, payload, response)

    monkeypatch.setattr(verdicts, "verify_pair", faulty)
    wire = own_wire()
    for record_id in ("culprit", "bystander"):
        wire.pair("run", record_id)
    with working(wire):
        (finding,) = wire.verdict(record_id="culprit")["findings"]
        assert wire.verdict(record_id="bystander")["status"] == "verified"
    assert (finding["code"], finding["message"]) == ("checker_error", "The check failed: it raised KeyError.")


FAULTY_WORKER = """
from claimledger.ops.cli import main
from claimledger.streams.join.pair import Pair

take = Pair.take
Pair.take = lambda pair, *arguments: 1 / 0 if pair.record_id == "culprit" else take(pair, *arguments)
main()
"""


def test_a_batch_that_keeps_ending_the_process_is_taken_one_event_at_a_time(own_wire, tmp_path):
    wire = own_wire(deadline_seconds=600, kafka_options={"session.timeout.ms": "3000"})
    wire.pair("run", "before")
    place = wire.record("run", "culprit")
    wire.pair("run", "after")
    workers = []

    def all_reported():
        if not workers or workers[-1].exit_code is not None:
            command = [sys.executable, "-P", "-c", FAULTY_WORKER, "worker"]
            workers.append(Child(command, tmp_path / "worker.log", environment(wire.settings)))
        return len(wire.verdicts()) == 3

    try:
        eventually(all_reported, timeout=240)
    finally:
        workers[-1].stop()
    assert {each.exit_code for each in workers[:-1]} == {1}
    assert codes(wire.finding_at(place)) == ["checker_error"]
    assert sorted(each["record_id"] for each in wire.events("verified")) == ["after", "before"]


def test_a_worker_keeps_nothing_on_disk_and_stops_cleanly(own_wire, tmp_path, monkeypatch):
    wire = own_wire()
    monkeypatch.chdir(tmp_path)
    with running(wire.settings, "worker") as child:
        wire.report(wire.run([]), state="quiet")
    assert child.exit_code == 0
    assert list(tmp_path.iterdir()) == []
