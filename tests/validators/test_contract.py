"""The cases that define "verified"."""

import json
from pathlib import Path

import pytest

from claimledger.validators import Procedure, verify

CASES = [json.loads(line) for line in Path(__file__).with_name("contract.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    verdict = verify(Procedure.parse(case["procedure"]), case["record"], case["response"])
    found = {finding.code for finding in verdict.findings}
    assert verdict.status == case["status"]
    assert (verdict.verdict == "Requires investigation") == bool(found)
    assert "finding" not in case or found & set(case["finding"])
    assert "note" not in case or case["note"] in [note.code for note in verdict.notes]
    assert "severity" not in case or verdict.severity == case["severity"]
    assert "never" not in case or case["never"] not in verdict.model_dump_json()
    messages = " ".join(finding.message for finding in verdict.findings)
    assert all(word in messages for word in case.get("mentions", []))
