import gzip
import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner
from sample_files import PROCEDURE, SECRET, alert, answer, awkward_night, codes_by_id, file_arguments

from claimledger.ops.cli import cli
from claimledger.schemas.errors import ClaimledgerError


def check(*arguments, input=None):
    return CliRunner().invoke(cli, ["check", *map(str, arguments)], input=input, catch_exceptions=False)


def test_each_id_and_each_unreadable_line_gets_one_verdict(tmp_path):
    arguments, expected = awkward_night(tmp_path)
    done = check(*arguments, "--format", "jsonl")
    assert codes_by_id(done.stdout) == expected
    assert done.exit_code == 1
    assert "records.jsonl, line 10: the JSON is cut off" in done.stdout
    assert "'twice' is repeated in the records (lines 5, 6) with the same content" in done.stderr
    assert SECRET not in done.output


def test_a_record_or_a_response_alone_needs_a_person(tmp_path):
    responses = [{"record_id": "b", "response": answer()}, {"record_id": "c"}]
    done = check(*file_arguments(tmp_path, [alert("a")], responses), "--format", "jsonl")
    assert codes_by_id(done.stdout) == {"a": ["no_response"], "b": ["no_record"], "c": ["unreadable_event"]}
    assert "--id-field" in done.stderr


def test_people_see_each_failed_claim_beside_the_record_and_a_count(tmp_path):
    responses = [{"record_id": each, "response": answer(files)} for each, files in (("a", 4), ("b", 40), ("c", 41))]
    lines = [
        " ".join(line.split())
        for line in check(*file_arguments(tmp_path, map(alert, "abc"), responses)).stdout.splitlines()
    ]
    assert lines[:6] == [
        "b (the model said: Benign)",
        "value_mismatch: files is 4, not 40.",
        "claim The count of files.",
        "field files",
        "cited 40",
        "record 4",
    ]
    assert "value_mismatch 2" in lines
    assert lines[-1] == "3 verdicts: 1 verified, 2 to investigate."


def test_users_text_cannot_drive_the_terminal(tmp_path):
    hostile = "\x1b]0;x\x07\x9b2J\u202e[bold]\nfake"
    response = {"record_id": hostile, "response": answer(files=hostile, verdict=hostile)}
    done = check(*file_arguments(tmp_path, [alert(hostile)], [response]))
    assert all(line.isprintable() for line in done.stdout.split("\n"))
    assert done.stdout.startswith("\\x1b]0;x\\x07\\x9b2J\\u202e[bold]\\nfake")


def test_a_spreadsheet_export_on_standard_input_with_a_procedure_from_windows(tmp_path):
    arguments = file_arguments(tmp_path, None, [{"record_id": "007", "response": answer()}])
    (tmp_path / "P.md").write_bytes(PROCEDURE.replace("\n", "\r\n").encode("utf-16"))
    export = gzip.compress("Uploads\r\n\r\nKey;blocked;files;subject\r\n007;TRUE;4;Café\r\n".encode("cp1252"))
    done = check(*arguments, "--records", "-", "--id-field", "Key", "--format", "jsonl", input=export)
    assert (done.exit_code, codes_by_id(done.stdout)) == (0, {"007": []})


@pytest.mark.parametrize(
    ("records", "responses", "cause"),
    [("nowhere.jsonl", "-", "Cannot read nowhere.jsonl"), ("-", "-", "Only one")],
)
def test_what_stops_the_command(tmp_path, records, responses, cause):
    with pytest.raises(ClaimledgerError, match=cause):
        check(*file_arguments(tmp_path), "--records", records, "--responses", responses)


def test_it_loads_no_code_for_a_service(tmp_path):
    arguments = file_arguments(tmp_path, [alert("a")], [{"record_id": "a", "response": answer()}])
    command = [sys.executable, "-P", "-X", "importtime", "-m", "claimledger.ops", "check", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"confluent_kafka", "aiokafka", "faust", "redis", "clickhouse_connect", "chdb"}


def test_a_large_file_shows_progress_on_a_terminal_and_keeps_standard_output_clean(tmp_path):
    records = [alert(str(number), padding="x" * 600_000) for number in range(10)]
    command = [sys.executable, "-P", "-m", "claimledger.ops", "check", *file_arguments(tmp_path, records, [])]
    ours, theirs = pty.openpty()
    with (tmp_path / "out").open("w") as out:
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "300"}
        child = subprocess.Popen([*command, "--format", "jsonl"], stdout=out, stderr=theirs, env=environment)
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:  # how Linux says that the other end has closed
        pass
    os.close(ours)
    assert child.wait() == 1
    assert b"Reading" in shown
    assert len([json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]) == 10
