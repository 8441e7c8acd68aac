import json

from scripted_model import PROCEDURE, alert, answer, events_on, procedure_text
from services import eventually, run_command, running

from claimledger.schemas import Position, ReviewOutcome, VerdictEvent
from claimledger.streams import Client
from claimledger.streams.judge import rollup
from claimledger.validators import Procedure


def verdict(name, at=0, **changes):
    fields = {"status": "verified", "verdict": "Violation", "kind": "answer", "run_id": "r", "procedure_id": "mail"}
    return VerdictEvent(**fields | {"verdict_id": f"{name}@{at}", "record_id": name, "judged_at": at} | changes)


def review(decision, says):
    place = Position(topic="reviews", partition=0, offset=0)
    names = {"review_id": "1", "verdict_id": "1", "reviewer": "ana", "reviewed_at": 0, "review_position": place}
    return ReviewOutcome(decision=decision, verdict=says, status="accepted", **names)


def test_what_counts_as_evidence():
    standing = [
        (verdict("found-twice", 2), []),
        (verdict("found-twice", 1), []),
        (verdict("found-twice", 3, procedure_id="usb"), []),
        (verdict("agreed", 4), [review("agree", "Violation")]),
        (verdict("overridden"), [review("agree", "Violation"), review("override", "Benign")]),
        (verdict("doubted-since", 1), []),
        (verdict("doubted-since", 2, status="requires_investigation"), []),
        (verdict("rejudged", rejudges="r0"), []),
        (verdict("rolled-up", run_id="rollup:1"), []),
    ]
    assert [each.verdict_id for each in rollup.evidence(standing)] == ["found-twice@2", "found-twice@3", "agreed@4"]


def test_no_sentence_of_an_earlier_model_becomes_evidence():
    event = verdict("a", reasoning="a hunch", response="a hunch", facts=["cards = 500"])
    text = json.dumps(rollup.payload("ana", 0, 1, [event]))
    assert "cards = 500" in text
    assert "hunch" not in text


def test_a_rollup_passes_the_same_gate_and_the_same_checks(new_settings, write, server):
    def cite(request, items):
        ids = [request.shown(f"verdicts[{number}].id") for number in items]
        claims = [{"item": each, "field": "verdict", "value": "Violation"} for each in ids]
        return json.dumps({"verdict": "Pattern", "severity": "high", "claims": claims})

    with new_settings(deadline_seconds=300) as settings, running(settings, "worker"), Client(settings) as client:
        client.broker.ensure_topics()
        for procedure in (PROCEDURE, Procedure.parse(procedure_text(name="usb"))):
            with client.run(procedure.id, procedure) as run:
                found = [alert("a", 500, user="ana"), alert("wrong", 1, user="ana"), alert("b", 500, user="bo")]
                for record in run.found(found[: 3 if procedure is PROCEDURE else 1], subject_field="user"):
                    run.respond(record.id, answer(500, "Violation"))
        eventually(lambda: len(events_on(client.broker, "verified", "requires-investigation")) == 4)
        sample = write("rollup.md", run_command(None, "rollup", "--sample").stdout)

        def roll_up(*arguments, subject="ana", expect=0):
            arguments = ["--subject", subject, "--procedure", sample, *arguments]
            return run_command(settings, "rollup", *arguments, env=server.env, expect=expect)

        assert "have not passed" in roll_up(expect=2).stderr
        run_command(settings, "procedure", "test", sample, "--recorded")
        assert "needs 2, so nothing was published" in roll_up(subject="bo").stdout
        assert json.loads(roll_up("--until", "2020-01-01", "--dry-run").stdout)["verdicts"] == []
        assert not server.requests

        server.script = lambda request: cite(request, [0])
        assert "below_evidence_floor" in roll_up(expect=1).stdout
        server.script = lambda request: cite(request, [0, 1])
        report = json.loads(roll_up("--days", 7, "--format", "json").stdout)
        result = report["verdict"]
        assert (result["status"], result["severity"], result["subject"]) == ("verified", "high", "ana")
        sources = {e.verdict_id for e in events_on(client.broker, "verified") if e.record_id == "a"}
        assert {claim["item"] for claim in result["claims"]} == sources
        assert json.loads(roll_up("--dry-run").stdout)["by_procedure"] == {"mail": 1, "usb": 1}


def test_a_procedure_without_evidence_is_refused(write, tmp_path):
    arguments = ["--subject", "ana", "--procedure", write("p.md", procedure_text()), "--home", tmp_path]
    assert "no rollup procedure" in run_command(None, "rollup", *arguments, expect=2).stderr
