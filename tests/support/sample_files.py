"""A small procedure, alerts and answers for the commands that read files."""

import json

PROCEDURE = """\
---
id: uploads
version: 1
author: ana@example.com
verdicts: [Benign, Malicious]
withheld: [user]
attacker_writable: [subject]
---
Decide whether the upload is harmful.
"""
SECRET = "dana.okafor@example.com"


def alert(record_id, **changes):
    return {"id": record_id, "user": SECRET, "blocked": True, "files": 4, "subject": "Quarterly numbers", **changes}


def answer(files=4, verdict="Benign"):
    claims = [{"claim": "The upload was blocked.", "field": "blocked", "value": True}]
    return {"verdict": verdict, "claims": [*claims, {"claim": "The count of files.", "field": "files", "value": files}]}


def write_lines(path, *lines):
    """Text is written as it is, and anything else as JSON."""
    path.write_text("".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines), "utf-8")
    return str(path)


def awkward_night(folder):
    """Arguments for `check` or `publish` that meet each kind of line, and the findings that each id should get."""
    big = 2**63 + 1
    records = [
        *map(alert, ["007", "wrong", "failed", "retried", "twice", "twice", "other-text", "two-answers", "two-keys"]),
        '{"id": "cut off", "user": "' + SECRET,
        {"record_id": "big", "payload": alert("inner", files=big), "site": "eu", "subject": "s", "url": "https://x"},
        alert("big-by-one", files=big),
        alert("clash"),
        alert("clash", files=5),
        alert("long", subject="x" * 950_000),
        {"record_id": "no-object", "payload": "[1]"},
    ]
    honest = ["007", "twice", "clash", "two-answers", "long", "no-object"]
    responses = [
        *({"record_id": each, "response": answer()} for each in honest),
        {"record_id": "wrong", "response": json.dumps(answer(files=40))},
        {"record_id": "failed", "error": "429 Too Many Requests"},
        {"record_id": "retried", "response": answer(files=40), "final": False},
        {"record_id": "retried", "response": answer(), "attempt": 2, "model": "m", "input_tokens": 7},
        {"record_id": "other-text", "response": answer(), "procedure_digest": "0" * 64},
        {"record_id": "two-answers", "response": answer(verdict="Malicious")},
        '{"record_id": "two-keys", "response": {"verdict": "Malicious", ' + json.dumps(answer())[1:] + "}",
        {"record_id": "big", "response": answer(files=big)},
        {"record_id": "big-by-one", "response": answer(files=big - 1)},
    ]
    expected = {
        None: ["unreadable_event"],
        "007": [],
        "wrong": ["value_mismatch"],
        "failed": ["model_error"],
        "retried": [],
        "twice": [],
        "other-text": ["procedure_mismatch"],
        "two-answers": ["conflicting_event"],
        "two-keys": ["unreadable_response"],
        "big": [],
        "big-by-one": ["value_mismatch"],
        "clash": ["conflicting_event"],
        "long": ["limit_exceeded"],
        "no-object": ["unreadable_event"],
    }
    return file_arguments(folder, records, responses), expected


def file_arguments(folder, records=None, responses=None):
    (folder / "P.md").write_text(PROCEDURE)
    arguments = ["--procedure", str(folder / "P.md")]
    for name, lines in {"records": records, "responses": responses}.items():
        if lines is not None:
            arguments += [f"--{name}", write_lines(folder / f"{name}.jsonl", *lines)]
    return arguments


def codes_by_id(jsonl):
    verdicts = [json.loads(line) for line in jsonl.splitlines()]
    codes = {verdict["record_id"]: [finding["code"] for finding in verdict["findings"]] for verdict in verdicts}
    assert len(codes) == len(verdicts), "an id has two verdicts"
    return codes
