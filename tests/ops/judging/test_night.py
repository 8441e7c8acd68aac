"""A night from alerts to a rejudge, through the command line, on real services."""

import json

import httpx
from scripted_model import Raw, alert, answer, events_on, honest
from services import eventually, run_command, running

from claimledger.ops.auth.local import local_token
from claimledger.ops.local.ports import free_port
from claimledger.schemas.topics import INPUT_TOPICS, VERDICT_TOPICS
from claimledger.streams import Client

CARDS = {"small": 3, "middling": 60, "large": 900, "slip": 4, "prying": 5}


def model(request):
    name = request.shown("id")
    if (name, request.turn) == ("slip", 1):
        return answer(40)
    if name == "prying":
        return answer(5, "Benign", {"field": "badge", "value": "B-1"})
    return honest(request)


def test_a_night_through_the_judge_a_bounce_a_review_an_edit_and_a_rejudge(new_settings, gated, write, server):
    server.script, port = model, free_port()
    with (
        new_settings(deadline_seconds=300, console_url=f"http://127.0.0.1:{port}") as settings,
        running(settings, "worker"),
        running(settings, "serve", "--port", port),
        running(settings, "judge", env=server.env),
    ):
        client = Client(settings)

        def command(*arguments, expect=0):
            return run_command(settings, *arguments, env=server.env, expect=expect).stdout

        def tail(topic):
            return [json.loads(line) for line in command("tail", topic, "--from-beginning", "--to-end").splitlines()]

        def shown(run_id, *keys):
            run = json.loads(command("runs", "show", run_id, "--format", "json"))
            return [run[key] for key in keys]

        # The night: the judge answers, a slip is bounced, and a guess at a withheld field is not.
        first = gated(1, limit=100)
        command("procedure", "publish", first)
        command("procedure", "test", first)
        alerts = write("alerts.jsonl", [alert(name, cards) for name, cards in CARDS.items()])
        command("publish", "--run", "night", "--procedure", first, "--records", alerts, "--every", 3600)
        eventually(lambda: len(events_on(client.broker, *VERDICT_TOPICS)) == 6)
        verified = {each["record_id"]: each for each in tail("verified")}
        flagged = {each["record_id"]: each for each in tail("requires-investigation")}
        assert flagged["slip"]["held_until"]
        assert flagged["slip"]["verdict_id"] in verified["slip"]["supersedes"]
        assert (verified["slip"]["attempt"], verified["slip"]["input_tokens"]) == (2, 120)
        assert (flagged["prying"]["held_until"], server.asked().count("prying")) == (None, 1)
        eventually(lambda: shown("night", "state", "judged", "verified") == ["complete", 5, 4])

        # The morning: a reviewer holds that 60 cards are too many.
        review = {"verdict_id": verified["middling"]["verdict_id"], "decision": "override", "verdict": "Violation"}
        headers = {"Authorization": f"Bearer {local_token(settings.home)}"}
        review["note"] = "Sixty cards are too many."
        reviews = f"{settings.console_url}/api/reviews"
        eventually(lambda: httpx.post(reviews, json=review, headers=headers, timeout=60).is_success)
        assert [each["status"] for each in eventually(lambda: tail("review-outcomes"))] == ["accepted"]

        # The edit is tried as a draft, which publishes nothing, and cannot be used until its fixtures pass.
        rejudge = ["rejudge", "--run", "night", "--procedure", gated(2, limit=50)]
        before = client.broker.ends(INPUT_TOPICS)
        draft = command(*rejudge, "--dry-run")
        assert draft.splitlines()[1].split() == ["middling", "Benign", "Violation", "Violation"]
        assert "5 records: 1 moved, 4 the same." in draft
        assert "have not passed" in run_command(settings, *rejudge, env=server.env, expect=2).stderr
        assert client.broker.ends(INPUT_TOPICS) == before

        # The rejudge shares the work with the running judge, and the same command again pays for nothing.
        command("procedure", "test", gated(2, limit=50))
        paid = len(server.requests)
        report = json.loads(command(*rejudge, "--format", "json"))
        [moved] = [each for each in report["records"] if each["change"] == "moved"]
        assert (moved["old"]["verdict_id"], moved["old"]["version"]) == (review["verdict_id"], "1")
        assert (moved["new"]["verdict"], moved["new"]["version"]) == ("Violation", "2")
        assert json.loads(command(*rejudge, "--format", "json")) == report
        assert len(server.requests) - paid == len(CARDS) + 1
        eventually(lambda: shown(report["run_id"], "state", "rejudges") == ["complete", "night"])

        runs = events_on(client.broker, "runs")
        assert {(each.pipeline, each.every_seconds) for each in runs if each.rejudges} == {("mail", None)}
        assert {each.run_id for each in client.verified("soar", idle_seconds=1)} == {"night"}
        assert len(list(client.verified("audit", rejudged=True, idle_seconds=1))) == 8
        assert {each.kind for each in events_on(client.broker, *VERDICT_TOPICS)} == {"answer"}

        # An outage moves nothing, and the same command finishes the run once it is over.
        server.script = lambda _: Raw(503)
        assert "0 moved, 0 the same, 5 not judged" in command(*rejudge, "--as", "again", expect=2)
        server.script = honest
        assert "2 moved, 3 the same." in command(*rejudge, "--as", "again")
