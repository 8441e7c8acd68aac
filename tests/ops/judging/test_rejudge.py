import pytest
from scripted_model import PROCEDURE, alert, answer, procedure_text
from services import eventually, run_command, running

from claimledger.streams import Client
from claimledger.streams.judge.stored_run import read_run


@pytest.fixture(scope="module")
def judged(new_settings):
    """A worker, and the run `night` with two verified verdicts. No judge is running."""
    with new_settings(deadline_seconds=300) as settings, running(settings, "worker"), Client(settings) as client:
        client.broker.ensure_topics()
        for run_id in ("night", "other"):
            with client.run("nightly", PROCEDURE, run_id=run_id) as run:
                run.found([alert("a\x1b[2J"), alert("b")], subject_field="title")
                run.respond("a\x1b[2J", answer())
                run.respond("b", answer(1, "Benign", {"field": "title", "value": "Refunds"}))
        eventually(lambda: len(read_run(client.broker, "night").verdicts) == 2)
        yield settings


def test_stored_answers_try_a_stricter_check_without_a_model(judged, write):
    draft = write("draft.md", procedure_text(1, "requires: {Benign: [title]}"))
    shown = run_command(judged, "rejudge", "--run", "night", "--procedure", draft, "--dry-run", "--stored-answers")
    assert r"a\x1b[2J  Benign  Requires investigation (missing_required_evidence)" in shown.stdout
    assert "1 moved, 1 the same" in shown.stdout


def test_it_needs_no_judge_and_keeps_each_records_envelope(judged, write, server):
    edited = write("v2.md", procedure_text(2, limit=0))
    assert "2 moved" in run_command(judged, "rejudge", "--run", "night", "--procedure", edited, env=server.env).stdout
    new = read_run(Client(judged).broker, "night-rejudge-2")
    assert {(each.rejudges, each.subject, each.procedure_version) for each in new.records.values()} == {
        ("night", "Refunds", "2")
    }


def test_without_a_model_it_says_what_it_waits_for(judged):
    arguments = ["--run", "night", "--procedure", "mail", "--as", "waits", "--wait-seconds", 1]
    done = run_command(judged, "rejudge", *arguments, expect=2)
    assert "claimledger judge" in done.stderr
    assert "2 not judged" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--run", "typo", "--procedure", "mail"], "there is no run typo"),
        (["--run", "night", "--procedure", "typo"], "no procedure typo"),
        (["--run", "night", "--procedure", "mail", "--as", "other"], "a different run already has the id"),
        (["--run", "night", "--procedure", "mail", "--stored-answers"], "needs --dry-run"),
        (["--run", "night", "--procedure", "mail", "--dry-run"], "no model is configured"),
    ],
)
def test_refusals(judged, arguments, message):
    assert message in run_command(judged, "rejudge", *arguments, expect=2).stderr
