import json

from scripted_model import Raw, alert, answer, events_on, honest, procedure_text
from services import eventually, run_command, running

from claimledger.streams import Client
from claimledger.validators import Procedure


def offline(path, *arguments, **options):
    return run_command(None, "procedure", "test", path, "--home", path.parent, "--no-publish", *arguments, **options)


def test_recorded_answers_need_no_service_and_no_model(gated, server):
    assert "2 of 2 fixtures passed" in offline(gated()).stdout
    assert "from recorded" in offline(gated(), "--recorded", env=server.env).stdout
    assert not server.requests


def test_answers_from_a_file(gated, write):
    lines = [{"record_id": "few", "response": answer(2)}, {"record_id": "many", "response": answer(5, "Violation")}]
    shown = offline(gated(), "--responses", write("wrong.jsonl", lines), expect=1).stdout
    assert "many: value_mismatch: cards is 500, not 5." in shown
    assert "Could not run: many" in offline(gated(), "--responses", write("few.jsonl", lines[:1]), expect=2).stdout


def test_a_model_is_bounced_as_the_judge_would_and_never_sees_the_known_verdict(gated, server):
    server.script = lambda request: answer(7) if request.turn == 1 else honest(request)
    report = json.loads(offline(gated(), "--format", "json", env=server.env).stdout)
    assert (report["outcome"], report["model"], report["published"]) == ("passed", "scripted", False)
    assert [each["attempts"] for each in report["fixtures"]] == [2, 2]
    assert not any("benign" in request.prompt for request in server.requests)


def test_an_outage_stops_at_the_first_fixture(gated, server):
    server.script = lambda _: Raw(503)
    assert "Could not run: few, many" in offline(gated(), "--concurrency", 1, env=server.env, expect=2).stdout
    assert set(server.asked()) == {"few"}


def test_without_fixtures_it_is_untested(write):
    assert "untested" in offline(write("p.md", procedure_text())).stdout


def test_without_kafka_nothing_is_paid_for(gated, server, tmp_path):
    refusal = run_command(None, "procedure", "test", gated(), "--home", tmp_path, env=server.env, expect=2).stderr
    assert "--no-publish" in refusal
    assert not server.requests


def test_the_gate_from_publication_to_a_verdict_across_worker_restarts(new_settings, gated, write, server):
    with new_settings(deadline_seconds=300) as settings:
        client, good, bad = Client(settings), gated(1), gated(2, limit=1000)

        def command(*arguments, expect=0):
            return run_command(settings, *arguments, env=server.env, expect=expect).stdout

        def publish(run, path):
            files = ["--records", write("a.jsonl", [alert("a")])]
            files += ["--responses", write("r.jsonl", [{"record_id": "a", "response": answer()}])]
            command("publish", "--run", run, "--procedure", path, *files)

        def verdicts(run):
            found = events_on(client.broker, "verified", "requires-investigation")
            ours = sorted((each for each in found if each.run_id == run), key=lambda each: each.rank)
            return [each.findings[0].code if each.findings else each.status for each in ours]

        client.broker.ensure_topics()
        with running(settings, "worker"):
            publish("early", good)
            eventually(lambda: verdicts("early") == ["procedure_disabled"])
            server.script = lambda _: Raw(503)
            assert "not in force" in command("procedure", "test", good, expect=2)
            assert client.catalog().standing(Procedure.load(good)) == "awaiting_fixtures"
            server.script = honest
            assert "The version is in force" in command("procedure", "test", "mail", "--version", 1)
            eventually(lambda: verdicts("early") == ["procedure_disabled", "verified"])

            command("procedure", "publish", bad)
            assert "not in force" in command("procedure", "test", bad, expect=1)
            command("procedure", "test", gated(2))  # other text under the same version opens no gate for it
            assert client.procedure("mail").version == "1"

        with running(settings, "worker"):
            publish("failed", bad)
            publish("passed", good)
            eventually(lambda: (verdicts("failed"), verdicts("passed")) == (["procedure_disabled"], ["verified"]))
            command("procedure", "disable", "mail")
            publish("off", good)
            eventually(lambda: verdicts("off") == ["procedure_disabled"])
        command("procedure", "enable", "mail")
        with running(settings, "worker"):
            eventually(lambda: verdicts("off") == ["procedure_disabled", "verified"])
        assert verdicts("failed") == ["procedure_disabled"]
        results = [each.outcome for each in events_on(client.broker, "procedures") if each.action == "tested"]
        assert results == ["could_not_run", "passed", "failed", "passed"]
