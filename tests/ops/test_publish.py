import json

import pytest
from sample_files import SECRET, alert, answer, awkward_night, codes_by_id, file_arguments
from services import eventually, run_command, running

from claimledger.schemas.verdict import Verdict


@pytest.fixture(scope="module")
def cluster(new_settings):
    with new_settings(deadline_seconds=300) as settings, running(settings, "worker"):
        yield settings


def topic(settings, name, run_id):
    lines = run_command(settings, "tail", name, "--from-beginning", "--to-end").stdout.splitlines()
    return [event for event in map(json.loads, lines) if event.get("run_id") == run_id]


def test_the_topics_get_the_verdicts_that_check_gives(cluster, tmp_path):
    arguments, expected = awkward_night(tmp_path)
    checked = run_command(None, "check", *arguments, "--format", "jsonl", expect=1).stdout
    waited = run_command(cluster, "publish", "--run", "same", *arguments, "--wait", "--format", "jsonl", expect=1)
    assert codes_by_id(waited.stdout) == expected
    assert "line 10: the JSON is cut off" in waited.stderr

    events = topic(cluster, "verified", "same") + topic(cluster, "requires-investigation", "same")
    standing = {event["record_id"]: event for event in sorted(events, key=lambda event: event["rank"])}
    for verdict in map(json.loads, checked.splitlines()):
        if verdict["record_id"] and expected[verdict["record_id"]] != ["conflicting_event"]:
            fields = (
                set(Verdict.model_fields) - {"response"} if verdict["record_id"] == "long" else Verdict.model_fields
            )
            assert {key: standing[verdict["record_id"]][key] for key in fields} == {key: verdict[key] for key in fields}
    assert (standing["big"]["site"], standing["retried"]["input_tokens"]) == ("eu", 7)

    (unreadable,) = topic(cluster, "requires-investigation", None)
    assert "records.jsonl, line 10" in unreadable["findings"][0]["message"]
    assert SECRET not in json.dumps([*events, unreadable])


@pytest.mark.parametrize("records_again", [None, "ab", "b"])
def test_a_late_response_closes_the_gap_and_makes_no_conflict(cluster, tmp_path, records_again):
    run_id = f"late-{records_again}"
    first = file_arguments(tmp_path, map(alert, "ab"), [{"record_id": "a", "response": answer()}])
    options = ["--pipeline", "nightly", "--deadline", 3, "--every", 3600]
    done = run_command(cluster, "publish", "--run", run_id, *first, *options, "--wait", expect=1)
    assert "no_response" in done.stdout
    report = topic(cluster, "reconciliation", run_id)[-1]
    assert (report["state"], report["pipeline"], report["missing"][0]["record_id"]) == ("gap", "nightly", "b")

    late = file_arguments(
        tmp_path, records_again and map(alert, records_again), [{"record_id": "b", "response": answer()}]
    )
    done = run_command(cluster, "publish", "--run", run_id, *late, "--wait")
    assert "2 verdicts: 2 verified" in done.stdout
    assert f"Run {run_id}: complete, with 2 of 2 judged." in done.stdout
    assert len(topic(cluster, "runs", run_id)) == 1


def test_sending_again_changes_nothing_but_other_content_conflicts(cluster, tmp_path):
    responses = [{"record_id": "a", "response": answer()}]
    command = ["publish", "--run", "again", *file_arguments(tmp_path, [alert("a")], responses)]
    assert run_command(cluster, *command).stdout == "Sent 1 record and 1 response to run again.\n"
    run_command(cluster, *command, "--wait")
    file_arguments(tmp_path, [alert("a", subject="Other")])
    assert "conflicting_event" in run_command(cluster, *command, "--wait", expect=1).stdout


def test_an_empty_file_is_a_quiet_run(cluster, tmp_path):
    run_command(cluster, "publish", "--run", "empty", *file_arguments(tmp_path, ["[]"]), "--wait")
    eventually(lambda: [event["state"] for event in topic(cluster, "reconciliation", "empty")] == ["quiet"])


def test_a_file_that_is_refused_sends_nothing(cluster, tmp_path):
    arguments = file_arguments(tmp_path, [alert("a")])
    done = run_command(cluster, "publish", "--run", "refused", *arguments, "--id-field", "Nope", expect=2)
    assert "has a field 'Nope'" in done.stderr
    assert topic(cluster, "runs", "refused") == []
