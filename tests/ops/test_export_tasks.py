import json

import pytest
from sample_files import PROCEDURE, SECRET, alert, answer, file_arguments
from services import eventually, run_command, running

from claimledger.ops.task_export import without_withheld
from claimledger.schemas.inputs import Review
from claimledger.streams import Client
from claimledger.validators import Procedure

OVERRIDE = {"decision": "override", "verdict": "Malicious"}
REVIEWS = {
    "confirmed": [{"decision": "agree"}],
    "escaped": [OVERRIDE],
    "caught": [{"decision": "agree", "flag_correct": True}],
    "false_alarm": [{"decision": "agree", "flag_correct": False}],
    "unsaid": [{"decision": "agree"}],
    "disputed": [{"decision": "agree"}, OVERRIDE],
    "denied": [OVERRIDE],
    "unreviewed": [],
}
ANSWERS = {name: answer(files=5) for name in ("caught", "false_alarm", "unsaid")}
ANSWERS["denied"] = answer() | {"claims": [*answer()["claims"], {"claim": "There is no user.", "absent": "user"}]}


def test_reviews_become_tasks_that_replay_the_escape(new_settings, tmp_path):
    records = [alert(name, user="" if name == "denied" else SECRET) for name in REVIEWS]
    arguments = file_arguments(
        tmp_path, records, [{"record_id": n, "response": ANSWERS.get(n, answer())} for n in REVIEWS]
    )
    with new_settings(deadline_seconds=300) as settings:
        with running(settings, "worker"), Client(settings) as client:
            done = run_command(settings, "publish", "--run", "r", *arguments, "--wait", "--format", "jsonl", expect=1)
            ids = {each["record_id"]: each["verdict_id"] for each in map(json.loads, done.stdout.splitlines())}
            for name, reviews in REVIEWS.items():
                for number, review in enumerate(reviews):
                    client.send(Review(verdict_id=ids[name], reviewer=f"{number}@example.com", **review))
            client.flush()
            eventually(lambda: sum(client.broker.ends(["review-outcomes"]).values()) == 8)

        tasks = tmp_path / "tasks.jsonl"
        done = run_command(settings, "export-tasks", "--escaped", ids["unreviewed"], "-o", tasks)
        whole = run_command(settings, "export-tasks", "--procedure", arguments[1], "--keep-withheld").stdout

    names = {verdict_id: name for name, verdict_id in ids.items()}
    labels = {
        names[task["id"]]: (task["group"], task["expect"]) for task in map(json.loads, tasks.read_text().splitlines())
    }
    assert labels == {
        "confirmed": ("confirmed", "verified"),
        "escaped": ("escaped", "requires_investigation"),
        "unreviewed": ("escaped", "requires_investigation"),
        "caught": ("caught", "requires_investigation"),
        "false_alarm": ("false_alarm", "verified"),
    }
    for reason in ("reviewers disagree", "whether the flag was right", "needs --keep-withheld"):
        assert reason in done.stderr
    assert SECRET not in tasks.read_text()
    assert tasks.stat().st_mode & 0o077 == 0
    assert json.dumps(records[0]) in [task["record"] for task in map(json.loads, whole.splitlines())]

    report = json.loads(run_command(None, "eval", tasks, *arguments[:2], "--format", "json", expect=1).stdout)
    assert (report["tasks"], report["false_verified"], report["excess_refusals"]) == (5, 2, 1)


@pytest.mark.parametrize("hiding", ["withheld: [user, inner.user]", "fields: [subject, inner.kept]"])
def test_what_the_model_was_not_shown_is_replaced(hiding):
    procedure = Procedure.parse(PROCEDURE.replace("withheld: [user]", hiding))
    record = json.dumps({"user": {SECRET: 1}, "subject": "s", "inner": json.dumps({"user": SECRET, "kept": 2**70})})
    assert json.loads(without_withheld(procedure, record)) == {
        "user": "[withheld]",
        "subject": "s",
        "inner": {"user": "[withheld]", "kept": 2**70},
    }
