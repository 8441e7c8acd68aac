"""The join on real Kafka and Redis, as a producer of plain JSON and a consumer of plain Avro see it."""

import json

import pytest
from confluent_kafka import Producer
from services import run_command
from wire import ALERT, answer, codes, place_of, procedure_text

from claimledger.schemas import Record, Response
from claimledger.schemas.limits import MAX_EVENT_BYTES, MAX_TEXT_BYTES
from claimledger.schemas.topics import INPUT_TOPICS
from claimledger.streams import Client
from claimledger.validators import Procedure, verify


@pytest.mark.parametrize("order", ["record response", "response record"])
def test_either_order_gives_what_verify_gives(wire, order):
    run = wire.run(["good", "bad"])
    for half in order.split():
        for record_id, response in (("good", answer()), ("bad", answer(attempts=4))):
            getattr(wire, half)(run, record_id, **({"response": response} if half == "response" else {}))
    for record_id, response in (("good", answer()), ("bad", answer(attempts=4))):
        expected = verify(Procedure.parse(procedure_text()), ALERT, json.dumps(response)).model_dump()
        got = wire.verdict(run_id=run, record_id=record_id)
        assert {key: got[key] for key in expected} == expected
        assert (got["kind"], got["attempt"], got["procedure_version"]) == ("answer", 1, "1")
    assert [each["record_id"] for each in wire.events("verified", run_id=run)] == ["good"]
    wire.report(run, state="complete", found=2, received=2, judged=2, verified=1, requires_investigation=1, gap=0)


def test_duplicates_are_judged_once_however_their_json_is_laid_out(wire):
    run = wire.run(["a", "last"])
    wire.pair(run, "a")
    wire.verdict(run_id=run, record_id="a")
    wire.pair(run, "a")
    with Client(wire.settings) as client:
        client.send(Record(run_id=run, record_id="a", procedure_id="triage", payload=json.dumps(ALERT, indent=2)))
        client.send(Response(run_id=run, record_id="a", response=json.dumps(answer(), sort_keys=True)))
    wire.send("runs", run_id=run, pipeline="nightly", found=2, record_ids=["a", "last"], deadline_seconds=1)
    wire.report(run, state="gap", judged=1)  # by now the join has read everything above
    assert len(wire.verdicts(run_id=run)) == 1


@pytest.mark.parametrize("half", ["record", "response"])
def test_a_conflict_supersedes_the_verdict_and_a_resend_settles_it(wire, half):
    run = wire.run(["a"])
    wire.pair(run, "a")
    first = wire.verdict(run_id=run, status="verified")
    other = {"payload": ALERT | {"action": "reset"}} if half == "record" else {"response": answer(verdict="Malicious")}
    place = getattr(wire, half)(run, "a", **other)
    conflict = wire.verdict(run_id=run, kind="conflict")
    assert codes(conflict) == ["conflicting_event"]
    assert conflict["supersedes"] == [first["verdict_id"]]
    assert place in conflict["findings"][0]["message"]
    wire.report(run, state="complete", verified=0, requires_investigation=1)

    run_command(wire.settings, "resend", place)
    wire.report(run, state="complete", verified=1)
    settled = max(wire.verdicts(run_id=run), key=lambda each: each["rank"])
    assert conflict["verdict_id"] in settled["supersedes"]
    assert settled["verdict"] == ("Benign" if half == "record" else "Malicious")


def test_an_answer_to_a_disputed_record_is_never_verified(wire):
    run = wire.run(["a"])
    wire.record(run, "a")
    wire.record(run, "a", payload=ALERT | {"action": "reset"})
    conflict = wire.verdict(run_id=run, kind="conflict")
    wire.response(run, "a")
    judged = wire.verdict(run_id=run, kind="answer")
    assert (judged["status"], judged["superseded_by"]) == ("requires_investigation", conflict["verdict_id"])


@pytest.mark.parametrize(
    ("half", "other", "code"), [("record", "response", "no_response"), ("response", "record", "no_record")]
)
def test_a_half_times_out_and_its_late_other_half_supersedes_that(wire, half, other, code):
    run = wire.run(["a"], deadline_seconds=1)
    getattr(wire, half)(run, "a")
    timeout = wire.verdict(run_id=run, kind="timeout")
    assert codes(timeout) == [code]
    wire.report(run, state="gap", missing=[{"record_id": "a", "stage": half}])
    getattr(wire, other)(run, "a")
    assert wire.verdict(run_id=run, status="verified")["supersedes"] == [timeout["verdict_id"]]
    wire.report(run, state="complete", missing=[])


def test_a_deadline_set_by_a_run_event_that_comes_last_still_holds(wire):
    wire.record("declared-last", "a")
    wire.run(["a"], run_id="declared-last", deadline_seconds=1)
    assert codes(wire.verdict(run_id="declared-last")) == ["no_response"]


def test_a_retry_supersedes_an_attempt_that_was_held_back(wire):
    run = wire.run(["a"])
    wire.pair(run, "a", response=answer(attempts=9), final=False)
    first = wire.verdict(run_id=run, attempt=1)
    assert first["held_until"] == first["record_position"]["timestamp"] + 600_000
    wire.response(run, "a", attempt=2)
    second = wire.verdict(run_id=run, attempt=2)
    assert (second["status"], second["supersedes"], second["held_until"]) == ("verified", [first["verdict_id"]], None)


def test_an_attempt_that_comes_after_a_higher_one_is_born_superseded(wire):
    run = wire.run(["a"])
    wire.pair(run, "a", response=answer(attempts=9), attempt=2)
    second = wire.verdict(run_id=run, attempt=2)
    wire.response(run, "a", attempt=1)
    assert wire.verdict(run_id=run, attempt=1)["superseded_by"] == second["verdict_id"]
    wire.report(run, state="complete", verified=0)


@pytest.mark.parametrize(
    "failure", [{"response": None, "error": "HTTP 500"}, {"response": {"error": {"message": "slow down"}}}]
)
def test_a_failed_call_goes_to_a_person_and_counts_in_the_gap(wire, failure):
    run = wire.run(["a"], deadline_seconds=1)
    wire.pair(run, "a", **failure)
    assert codes(wire.verdict(run_id=run, kind="error")) == ["model_error"]
    wire.report(run, state="gap", judged=0, missing=[{"record_id": "a", "stage": "model_error"}])


def test_a_response_made_under_other_text_is_not_verified(wire):
    run = wire.run(["a"])
    wire.pair(run, "a", procedure_digest="0" * 64)
    assert codes(wire.verdict(run_id=run)) == ["procedure_mismatch"]


def test_a_procedure_may_come_last_even_after_the_deadline(wire):
    run = wire.run(["a"], deadline_seconds=1)
    wire.record(run, "a", procedure_id="latecomer")
    wire.response(run, "a")
    timeout = wire.verdict(run_id=run)
    assert codes(timeout) == ["unknown_procedure"]
    wire.procedure("latecomer")
    assert wire.verdict(run_id=run, status="verified")["supersedes"] == [timeout["verdict_id"]]


def test_a_record_gets_the_version_in_force_when_it_was_published(wire):
    run = wire.run(["old", "new", "pinned"])
    wire.procedure("moving", "1.10")
    wire.record(run, "old", procedure_id="moving")
    wire.procedure("moving", 2)
    wire.record(run, "new", procedure_id="moving")
    pinned = f'{{"run_id": "{run}", "record_id": "pinned", "procedure_id": "moving", "procedure_version": 1.10, '
    wire.raw("records", (pinned + f'"payload": {json.dumps(ALERT)}}}').encode())
    for record_id, version in (("old", "1.10"), ("new", "2"), ("pinned", "1.10")):
        wire.response(run, record_id)
        assert wire.verdict(run_id=run, record_id=record_id)["procedure_version"] == version


def test_what_arrives_while_a_procedure_is_disabled_is_judged_once_it_is_enabled(wire):
    wire.procedure("switched")
    run_command(wire.settings, "procedure", "disable", "switched", "--note", "under repair")
    assert "disabled" in run_command(wire.settings, "procedure", "list").stdout
    run = wire.run(["a"])
    wire.record(run, "a", procedure_id="switched")
    wire.response(run, "a")
    refused = wire.verdict(run_id=run)
    assert codes(refused) == ["procedure_disabled"]
    run_command(wire.settings, "procedure", "enable", "switched")
    assert wire.verdict(run_id=run, status="verified")["supersedes"] == [refused["verdict_id"]]


def test_a_version_never_changes(wire, tmp_path):
    changed = procedure_text().replace("attack", "intrusion")
    place = wire.send("procedures", action="published", text=changed)
    assert codes(wire.finding_at(place)) == ["conflicting_event"]
    (tmp_path / "p.md").write_text(changed)
    assert "new version" in run_command(wire.settings, "procedure", "publish", tmp_path / "p.md", expect=2).stderr
    (tmp_path / "p.md").write_text(procedure_text())
    assert "Already published" in run_command(wire.settings, "procedure", "publish", tmp_path / "p.md").stdout


BAD_INPUT = {
    b"": "empty",
    None: "tombstone",
    b'{"run_id": "\xff"}': "not UTF-8",
    b"hunter2-withheld": "not valid JSON",
    b"[1, 2]": "not valid JSON",
    b'{"hunter2-withheld": 1}': "is missing|needs",
    b"\xc3\x0112345678rest": "unknown schema",
    b"\x00\x00\x00\x00\x07rest": "unknown schema",
    b'{"a": ' + b"[" * 100_000: "nested too deeply",
    b" " * MAX_EVENT_BYTES + b"{}": "over the limit",
}


@pytest.mark.parametrize("topic", INPUT_TOPICS)
def test_each_bad_input_gets_its_own_finding_and_the_next_event_is_processed(wire, topic):
    places = {wire.raw(topic, value): cause for value, cause in BAD_INPUT.items()}
    for place, cause in places.items():
        verdict = wire.finding_at(place)
        (finding,) = verdict["findings"]
        assert verdict["kind"] == "unreadable"
        assert place in finding["message"]
        assert any(each in finding["message"] for each in cause.split("|"))
        assert "hunter2" not in json.dumps(verdict)
    run = wire.run(["a"])
    wire.pair(run, "a")
    wire.report(run, state="complete")
    reported = [place_of(each["event_position"]) for each in wire.verdicts(kind="unreadable")]
    assert len(reported) == len(set(reported))


def test_a_resent_correction_closes_the_finding_about_an_unreadable_event(wire):
    run = wire.run(["a"])
    wire.response(run, "a")
    place = wire.send("records", run_id=run, procedure_id="triage", payload=ALERT)
    unreadable = wire.finding_at(place)
    assert "record_id is missing" in unreadable["findings"][0]["message"]
    assert "still unreadable" in run_command(wire.settings, "resend", place, expect=2).stderr
    corrected = json.loads(run_command(wire.settings, "resend", place, "--show").stdout) | {"record_id": "a"}
    run_command(wire.settings, "resend", place, "--file", "-", input=json.dumps(corrected))
    assert wire.verdict(run_id=run, status="verified")["supersedes"] == [unreadable["verdict_id"]]


def test_odd_and_huge_content_still_gets_a_verdict(wire):
    huge = answer() | {"claims": [{"claim": "x" * 300, "field": f"f{n}", "value": "y" * 300} for n in range(1000)]}
    responses = {
        "surrogate": '{"verdict": "\ud83d"}',
        "huge": json.dumps(huge),
        "oversized": "x" * (2 * MAX_TEXT_BYTES),
    }
    with Client(wire.settings) as client, client.run("odd", "triage") as run:
        for record in run.found([ALERT | {"id": each} for each in responses]):
            run.respond(record.id, responses[record.id])
    wire.report(run.id, state="complete", requires_investigation=3)
    assert wire.verdict(run_id=run.id, record_id="huge")["cut"]
    assert codes(wire.verdict(run_id=run.id, record_id="oversized")) == ["limit_exceeded"]


def test_an_aborted_transaction_is_never_read_and_holds_no_deadline_up(wire):
    run = wire.run(["a"], deadline_seconds=1)
    wire.record(run, "a")
    producer = Producer({"bootstrap.servers": wire.settings.kafka, "transactional.id": wire.settings.prefix + "tx"})
    producer.init_transactions(60)
    producer.begin_transaction()
    event = {"run_id": run, "record_id": "a", "response": answer()}
    producer.produce(wire.settings.prefix + "responses", json.dumps(event))
    producer.flush(60)
    producer.abort_transaction(60)
    later = wire.run(["b"], deadline_seconds=1)
    wire.record(later, "b")
    wire.verdict(run_id=later, kind="timeout")
    wire.report(later, state="gap")
    assert [each["kind"] for each in wire.verdicts(run_id=run)] == ["timeout"]


def test_tail_prints_a_topic_as_json_lines(wire):
    run = wire.run([7])
    wire.pair(run, 7)
    verdict = wire.verdict(run_id=run, record_id="7")
    lines = run_command(wire.settings, "tail", "verified", "--from-beginning", "--to-end").stdout.splitlines()
    (shown,) = [each for each in map(json.loads, lines) if each["run_id"] == run]
    assert shown.pop("position").startswith("verified:")
    assert shown == verdict
    assert run_command(wire.settings, "tail", "verified", "--to-end").stdout == ""
