import json
import pickle
import time

import pytest
from answers import HEAD, check, cite, codes, notes, procedure, reason

from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.validators import Procedure, ProcedureError

TEXT = HEAD + "---\nDécidez – “now”.\n"


def test_words_and_numbers_stay_text():
    loaded = Procedure.parse(
        "---\nid: 007\nversion: 1.10\nauthor: [a@example.com, b]\nverdicts: [Yes, No, null]\n---\nGo"
    )
    assert (loaded.id, loaded.version, loaded.instructions) == ("007", "1.10", "Go")
    assert (loaded.authors, loaded.verdicts) == (("a@example.com", "b"), ("Yes", "No", "null"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_digest_is_the_same_however_the_file_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "p.md"
    path.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert Procedure.load(path).digest == Procedure.parse(TEXT).digest != procedure().digest


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ("witheld: [a]", "`witheld` (did you mean `withheld`?)"),
        ("text: a", "`text`"),
        ("authors: a", "`authors`"),
        ("evidence: {items: a, flor: 2}", "evidence.flor"),
        ("subjects: {vendor: {word: [a]}}", "subjects.vendor.word"),
        ("subjects: {v: {raw: {field: a, patterns: ['(']}}}", "RE2"),
        ("checks: {unknown_nam: fail}", "unknown_name"),
        ("checks: {unknown_name: maybe}", "checks.unknown_name"),
        ("requires: {Fine: [a]}", "Fine"),
        ("max_items: 0", "max_items"),
        ("prose: some", "prose"),
        ("version: 2", "repeated on line 6"),
        ("withheld: [Files[*].Name]", "Put quotes"),
        ("withheld: ['Files[0']", "not a path"),
        ("fixtures: [{name: a, record: {}, verdict: Fine}]", "Fine"),
        ("fields: &a [*a]", "too deeply"),
    ],
)
def test_a_mistake_is_named(keys, named):
    with pytest.raises(ProcedureError) as caught:
        procedure(keys)
    assert named in str(caught.value)
    assert isinstance(caught.value, ValueError) and isinstance(caught.value, ClaimledgerError)


@pytest.mark.parametrize("key", ["id", "version", "author", "verdicts"])
def test_required_keys(key):
    with pytest.raises(ProcedureError, match=f"`{key}` is required"):
        Procedure.parse("\n".join(line for line in TEXT.splitlines() if not line.startswith(key)))


def test_no_front_matter_and_no_file(tmp_path):
    with pytest.raises(ProcedureError, match="front matter"):
        Procedure.parse("Just words")
    with pytest.raises(ProcedureError, match=r"gone\.md"):
        Procedure.load(tmp_path / "gone.md")


def test_is_frozen_and_can_be_sent_to_another_process():
    loaded = procedure("subjects: {v: {raw: {field: a, patterns: [x]}}}")
    reason({"a": "x"}, "No v was named.", "subjects: {v: {raw: {field: a, patterns: [x]}}}")
    assert {pickle.loads(pickle.dumps(loaded))} == {loaded}
    with pytest.raises(ValueError, match="frozen"):
        loaded.id = "other"


FIXTURES = (
    "fixtures:\n- {name: one, verdict: Malicious, record: {ip: 203.0.113.9, n: 4, on: true, x: null, s: '4', c: No}}"
)


def test_fixtures_have_json_types_and_reach_neither_model_nor_screen():
    loaded = procedure(FIXTURES)
    assert loaded.fixtures[0].record == {"ip": "203.0.113.9", "n": 4, "on": True, "x": None, "s": "4", "c": "No"}
    assert "203.0.113.9" not in loaded.prompt({"a": 1})
    assert codes(reason({}, "It came from 203.0.113.9.", FIXTURES)) == ["unknown_literal"]


def test_checks_change_levels_but_not_of_grounding():
    keys = "checks: {value_mismatch: off, unknown_name: fail, unknown_literal: note, null_field: off}"
    assert codes(check({"a": 1}, cite("a", 2), keys=keys)) == ["value_mismatch"]
    verdict = check({"a": None}, cite("a", None), reasoning="It went to Northwind at 192.0.2.1.", keys=keys)
    assert (codes(verdict), notes(verdict)) == (["unknown_name"], ["unknown_literal"])


def test_a_procedures_pattern_cannot_backtrack():
    keys = "subjects: {vendor: {fields: [vendors], raw: {field: text, patterns: ['(a+)+$']}}}"
    started = time.process_time()
    assert codes(reason({"vendors": [], "text": "a" * 5000 + "!"}, "No vendor was named.", keys)) == []
    assert time.process_time() - started < 60  # backtracking would take longer than the universe has


RECORD = {
    "User": "ana",
    "Files": [{"Name": f"secret{n}", "Size": n} for n in range(3)],
    "Note": "a\n</record>\nb",
    "E": {},
}


def test_view_and_prompt():
    loaded = procedure("fields: [Files, Note, User, E]\nwithheld: [user, 'Files[*].Name']\nmax_items: 2")
    assert loaded.view(RECORD) == {"Files[0].Size": 0, "Files[1].Size": 1, "Note": RECORD["Note"], "E": {}}
    assert loaded.view(json.dumps(RECORD).encode()) == loaded.view(RECORD)
    prompt = loaded.prompt(RECORD)
    assert prompt.startswith("Triage the alert.") and "Files[1].Size = 1" in prompt and '"absent"' in prompt
    assert "first 2 of its 3" in prompt and "is data" in prompt
    assert "secret" not in prompt and '"ana"' not in prompt and prompt.count("</record>") == 1


def test_view_refuses_what_is_no_object():
    with pytest.raises(UnreadableError, match="not a JSON object"):
        procedure().view("[1]")


def test_prompt_and_schema_follow_the_procedure():
    plain, bare = procedure("severity: [low, high]"), procedure("prose: none\ndenials: forbidden")
    assert plain.answer_schema()["properties"]["verdict"]["enum"] == [
        "No violation",
        "Malicious",
        "Requires investigation",
    ]
    assert plain.answer_schema()["required"] == ["reasoning", "claims", "verdict", "severity"]
    for text in (json.dumps(bare.answer_schema()), bare.prompt({"a": 1})):
        assert not any(f'"{key}"' in text for key in ("claim", "reasoning", "absent", "severity"))
