import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import PROCEDURE, SECRET, alert, write_lines

from claimledger.ops.cli import cli
from claimledger.ops.starter import starter_procedure
from claimledger.schemas.errors import ClaimledgerError
from claimledger.validators import Procedure
from claimledger.validators.lint import Lint
from claimledger.validators.record.places import root

ALERT = {
    "id": "a-1",
    "actor": {"login": SECRET, "userName": "dokafor", "session_token": "s3cr3t-value", "hasPassword": True},
    "files": [{"FileName": "plans.docx", "size": 3}],
    "headers": [{"name": "Authorization", "value": "s3cr3t-header"}, {"name": "User-Agent", "value": "curl"}],
    "Message Text [raw]": "hello",
    "mail.subject_s": "hello",
    "details": json.dumps({"api_key": "s3cr3t-inner"}),
    "severity": "low",
}


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_a_starter_hides_secrets_scans_free_text_and_lints_clean(tmp_path):
    records, output = write_lines(tmp_path / "Mail Alerts.jsonl", ALERT), tmp_path / "P.md"
    run("init", "--records", records, "-o", output)
    procedure = Procedure.load(output)
    assert procedure.id == "mail-alerts-triage"
    assert set(procedure.attacker_writable) == {"files[*].FileName", "headers.User-Agent", "mail.subject_s"}
    shown = json.dumps(procedure.view(ALERT))
    for value in (SECRET, "dokafor", "s3cr3t"):
        assert value not in shown + procedure.text
    for value in ("hasPassword", "plans.docx", "curl", "low"):
        assert value in shown
    assert run("procedure", "lint", output, "--records", records, "--strict").exit_code == 0


def test_init_never_overwrites(tmp_path):
    records = write_lines(tmp_path / "a.jsonl", ALERT)
    with pytest.raises(ClaimledgerError, match="exists already"):
        run("init", records, "-o", records)
    assert json.loads((tmp_path / "a.jsonl").read_text()) == ALERT


KEYS = st.text(" .[]*$/\"'#:\n\\-aé0\u2028\x85😀", max_size=4).map(lambda key: key + " subject") | st.sampled_from(
    ["", "*", "0", "null", "name", "value", "token"]
)
VALUES = st.recursive(
    st.sampled_from([SECRET, "text", 4, None, '{"title": "x"}']),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.dictionaries(KEYS, VALUES, min_size=1, max_size=3), min_size=1, max_size=2))
def test_a_starter_loads_and_its_paths_match_whatever_the_keys(records):
    lint = Lint(Procedure.parse(starter_procedure(map(root, records), "no: #1", "ana@example.com")))
    for record in records:
        lint.add(record)
    assert [remark for remark in lint.remarks() if remark.code == "unmatched_path"] == []


def remarks(front_matter, *records):
    lint = Lint(Procedure.parse(f"---\nid: p\nversion: 1\nauthor: a\nverdicts: [Benign]\n{front_matter}\n---\nGo."))
    for record in records:
        lint.add(record)
    return {(remark.code, remark.path): remark.message for remark in lint.remarks()}


def test_paths_that_match_nothing_or_are_never_shown():
    found = remarks(
        "withheld: [Name, user]\nattacker_writable: [subjct]\nrequires: {Benign: [user, rare]}\n"
        "evidence: {items: files, id: key, reach_by: owner}\nchecks: {value_mismatch: note}",
        {"user": "u", "subject": "s", "files": [{"Name": "n", "key": 1}]},
        {"deep": {"rare": 1}},
    )
    assert set(found) == {
        ("unmatched_path", "Name"),
        ("unmatched_path", "subjct"),
        ("unmatched_path", "owner"),
        ("hidden_path", "user"),
        ("no_effect", "checks.value_mismatch"),
    }
    assert "Did you mean files[*].Name?" in found["unmatched_path", "Name"]
    assert "Did you mean subject?" in found["unmatched_path", "subjct"]


def test_records_of_which_nothing_is_shown():
    assert "1 of 2 records" in remarks("fields: [a]", {"a": 1}, {"b": 1})["nothing_shown", "fields"]


def test_booleans_that_are_sometimes_null():
    found = remarks(
        "",
        {
            "mfa": True,
            "cell": "FALSE",
            "sure": True,
            "text": "x",
            "any": "true",
            "to": [{"external": False}, {"external": None}],
        },
        {"mfa": None, "cell": None, "sure": False, "text": None, "any": None},
        {"any": "a field that holds anything is no boolean"},
    )
    assert set(found) == {("nullable_boolean", path) for path in ("mfa", "cell", "to[*].external")}
    assert "1 of 3 records" in found["nullable_boolean", "mfa"]


def test_extractions_that_are_empty():
    subject = "subjects: {vendor: {fields: [vendors], raw: {field: answer, patterns: ['https?://']}}}"
    full, empty = {"vendors": ["x"], "answer": "x"}, {"vendors": [], "answer": "nothing"}
    assert remarks(subject, full, empty) == {}
    key = ("empty_extraction", "vendors")
    assert "Does the extractor work?" in remarks(subject, empty)[key]
    assert "a `raw` pattern finds it" in remarks(subject, full, {"vendors": [], "answer": "see HTTPS://x"})[key]
    assert "lack the `raw` field" in remarks(subject, full, {"vendors": []})[key]
    assert "Without `raw`" in remarks("subjects: {vendor: {fields: [vendors]}}", full, empty)[key]


def test_warnings_fail_the_command_only_when_strict(tmp_path):
    (tmp_path / "P.md").write_text(PROCEDURE)
    records = write_lines(tmp_path / "a.jsonl", alert("a"), "oops", alert("b", blocked=None))
    done = run("procedure", "lint", tmp_path / "P.md", "--records", records)
    assert done.exit_code == 0
    assert "nullable_boolean: blocked" in done.stdout
    assert "line 2: not JSON" in done.stderr
    assert run("procedure", "lint", tmp_path / "P.md", "--records", records, "--strict").exit_code == 1


def test_a_withheld_value_that_another_field_repeats_is_noticed(tmp_path):
    record = {"userName": "dokafor", "entities": [{"label": "dokafor"}], "to": "Dana <dana@example.com>", "n": "one"}
    starter = Procedure.parse(starter_procedure([root(record)], "p", "ana@example.com"))
    assert starter.view(record) == {"n": "one"}
    lint = Lint(
        Procedure.parse("---\nid: p\nversion: 1\nauthor: a\nverdicts: [Fine]\nwithheld: [userName]\n---\nJudge.")
    )
    lint.add(record)
    assert [(remark.code, remark.path) for remark in lint.remarks()] == [("withheld_value_shown", "entities[*].label")]


def test_lint_warns_of_records_that_share_an_id(tmp_path):
    records, output = write_lines(tmp_path / "a.jsonl", ALERT, ALERT | {"severity": "high"}), tmp_path / "P.md"
    run("init", records, "-o", output)
    assert "2 of 2 records share an id" in run("procedure", "lint", output, "--records", records).output
    assert run("procedure", "lint", output, "--records", records, "--id-field", "severity", "--strict").exit_code == 0
