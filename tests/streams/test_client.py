"""Client, as the README uses it."""

import pytest
from wire import ALERT, answer, procedure_text

from claimledger.ops.local.ports import free_port
from claimledger.schemas import ClaimledgerError, OutageError, ReviewOutcome
from claimledger.streams import Client, Settings
from claimledger.streams.kafka import broker
from claimledger.validators import Procedure


def send_run(wire, ids, **options):
    with Client(wire.settings) as client, client.run("nightly", procedure="triage", **options) as run:
        for record in run.found([ALERT | {"meta": {"Id": each}} for each in ids], id_field="meta.Id"):
            assert "sign-in" in record.prompt
            assert "hunter2" not in record.prompt
            run.respond(record.id, answer(), model="sample", input_tokens=7)
    wire.report(run.id, state="complete", found=len(set(ids)))
    return run.id


def read(wire, group, run, **options):
    return [each for each in Client(wire.settings).verified(group, idle_seconds=1, **options) if each.run_id == run]


def test_a_verdict_is_committed_only_after_the_loop_body(wire):
    run = send_run(wire, ["a", "b", "b", 7])
    done = []
    with pytest.raises(RuntimeError):
        for verdict in Client(wire.settings).verified("soar"):
            if verdict.run_id == run and done:
                raise RuntimeError("the ticket system is down")
            done += [verdict] if verdict.run_id == run else []
    done += read(wire, "soar", run)
    assert sorted(each.record_id for each in done) == ["7", "a", "b"]
    assert {(each.verdict, each.model, each.input_tokens) for each in done} == {("Benign", "sample", 7)}
    assert read(wire, "soar", run) == []


def test_rejudged_runs_are_left_out_unless_asked_for(wire):
    run = send_run(wire, ["a"], rejudges="an-earlier-run")
    assert read(wire, "acts", run) == []
    assert [each.rejudges for each in read(wire, "compares", run, rejudged=True)] == ["an-earlier-run"]


def test_verdicts_tells_a_consumer_what_to_undo(wire):
    run = send_run(wire, ["a"])
    first = wire.verdict(run_id=run)["verdict_id"]
    wire.send("reviews", verdict_id=first, reviewer="bo", decision="override", verdict="No such verdict")
    wire.send("reviews", verdict_id=first, reviewer="bo", decision="override", verdict="Malicious")
    wire.response(run, "a", attempt=2, response=answer(attempts=9))
    undone = set()
    for event in Client(wire.settings).verdicts("undo", idle_seconds=60):
        if isinstance(event, ReviewOutcome) and event.verdict_id == first:
            undone.add(event.verdict)
        elif first in getattr(event, "supersedes", []):
            undone.add(event.status)
        if len(undone) == 2:
            break
    assert undone == {"Malicious", "requires_investigation"}


def test_an_alert_without_an_id_is_still_counted(wire):
    with Client(wire.settings) as client, client.run("nightly", Procedure.parse(procedure_text("brought"))) as run:
        assert [each.id for each in run.found(['{"id": 1.10}', b"{}"])] == ["1.10", "unidentified-2"]
        with pytest.raises(ClaimledgerError, match="already said"):
            run.found([])
    wire.report(run.id, found=2, received=2)


def test_an_unknown_procedure_and_an_absent_broker_are_named(wire, tmp_path, monkeypatch):
    with pytest.raises(ClaimledgerError, match="no procedure absent is published"):
        Client(wire.settings).run("nightly", "absent")
    with pytest.raises(ClaimledgerError, match="claimledger up"):
        Client(home=tmp_path)
    monkeypatch.setattr(broker, "TIMEOUT", 0.5)
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(OutageError, match=address):
        Client(Settings(home=tmp_path, kafka=address)).procedure("triage")
