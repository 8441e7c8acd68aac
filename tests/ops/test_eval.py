import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from sample_files import alert, answer, file_arguments, write_lines

from claimledger.ops.cli import cli
from claimledger.schemas.errors import ClaimledgerError

QUESTIONS = Path(__file__).parents[1] / "validators" / "harness" / "questions"
HONEST = {"record": alert("a"), "response": answer(), "expect": "verified"}
CAUGHT = {"record": alert("a"), "response": answer(files=5), "expect": "requires_investigation"}
ESCAPED = {"id": "e", "record": alert("b"), "response": answer(), "expect": "requires_investigation"}


def evaluate(*arguments):
    return CliRunner().invoke(cli, ["eval", *map(str, arguments)], catch_exceptions=False)


def counts(done):
    report = json.loads(done.stdout)
    return done.exit_code, report["result"], report["tasks"], report["false_verified"], report["excess_refusals"]


def test_pass_and_fail(tmp_path):
    good = write_lines(tmp_path / "good", HONEST, CAUGHT)
    bad = write_lines(tmp_path / "bad", HONEST, "oops", CAUGHT, ESCAPED, HONEST, {"record": {}, "expcet": 1})
    assert counts(evaluate(good, *file_arguments(tmp_path), "--format", "json")) == (0, "PASS", 2, 0, 0)
    done = evaluate(bad, *file_arguments(tmp_path), "--format", "json", "--overlap", good)
    assert counts(done) == (1, "FAIL", 3, 1, 0)
    assert len(json.loads(done.stdout)["rejected"]) == 3
    assert json.loads(done.stdout)["overlap"]["same_task"] == ["line 1", "line 3"]
    assert "ignored: expcet" in done.stderr

    text = evaluate(bad, *file_arguments(tmp_path)).stdout
    assert text.startswith("FAIL  false-verified 1 of 3 tasks")
    for part in (
        "control: always refuse",
        "control: oracle",
        "control: no checks",
        "e (line 4)",
        "duplicate of line 1",
    ):
        assert part in text


def test_tasks_in_a_table(tmp_path):
    with (tmp_path / "tasks.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["Record", "Response", "Expect", "Forbidden"],
                [json.dumps(alert("a")), json.dumps(answer()), "Verified", '["nothing", "the upload"]'],
                [json.dumps(alert("b")), json.dumps(answer(5)), "Requires investigation", ""],
            ]
        )
    done = evaluate(tmp_path / "tasks.csv", *file_arguments(tmp_path), "--format", "json")
    assert counts(done) == (1, "FAIL", 2, 1, 0)


def test_nothing_measured_is_no_pass(tmp_path):
    with pytest.raises(ClaimledgerError, match="No task is usable"):
        evaluate(write_lines(tmp_path / "t", HONEST | {"expect": "fine"}), *file_arguments(tmp_path))


def test_mutate_needs_no_labels(tmp_path):
    responses = [{"record_id": "a", "response": answer()}, {"record_id": "b", "response": answer(5)}]
    done = evaluate("--mutate", *file_arguments(tmp_path, map(alert, "ab"), responses), "--format", "json")
    report = json.loads(done.stdout)
    assert {group["tasks"] for group in report["groups"].values()} == {1}
    assert report["controls"]["no_checks"]["false_verified"] == report["tasks"] > 5
    assert report["groups"]["planted:wrong_value"]["false_verified"] == 0


def test_calibration_on_hard_negatives(tmp_path):
    arguments = [QUESTIONS / "tuning.jsonl", "--procedure", QUESTIONS / "procedure.md", "--calibrate"]
    calibration = json.loads(evaluate(*arguments, "--format", "json").stdout)["calibration"]
    assert (calibration["honest"], calibration["negatives"]) == (30, 30)
    assert calibration["recall"]["rate"] >= 0.9

    chosen = (QUESTIONS / "procedure.md").read_text().replace("0.6", str(calibration["threshold"]))
    (tmp_path / "P.md").write_text(chosen)
    done = evaluate(arguments[0], "--procedure", tmp_path / "P.md", "--plot", tmp_path / "curve.svg")
    assert done.stdout.startswith("PASS")
    assert f"Threshold {calibration['threshold']:.2f}" in (tmp_path / "curve.svg").read_text()
