import json

import pytest
from answers import answer, check, cite, codes, notes, procedure

from claimledger.validators import verify

NESTED = {"a": {"b": [{"c": 1}, {"c": 2}]}}
ENTRIES = {"P": [{"Name": "To", "Value": "x"}, {"Name": "Force", "Value": "y"}]}


@pytest.mark.parametrize(
    ("record", "field", "value", "path"),
    [
        *[
            (NESTED, field, 2, "a.b[1].c")
            for field in (
                *("a.b[1].c", 'a["b"][1].c', "a['b'][1]['c']", "a.b.1.c", "a.b[*].c", "a.b[].c", "a.b.*.c", "a.b.c"),
                *("$.a.b[1].c", '$["a"].b[1].c', "/a/b/1/c", "A.B[1].C", "c", "b.c", "b[1].c", " a.b[1].c "),
            )
        ],
        (NESTED, "a.b[*].c", [2, 1], "a.b[*].c"),
        ({"a/b": {"~": 1}}, "/a~1b/~0", 1, "a/b.~"),
        ({"x": {"source.ip": 1}}, "x.source.ip", 1, "x.source.ip"),
        ({"x": {"source.ip": 1}}, 'x["source.ip"]', 1, "x.source.ip"),
        ({"x": {"source.ip": 1}}, "ip", 1, "x.source.ip"),
        ({"a.b": 1, "a": {"b": 2}}, "a.b", 2, "a.b"),
        ({"a.b": 1, "a": {"b": 2}}, '["a.b"]', 1, '["a.b"]'),
        ({"v": {".tag": 1}}, "v..tag", 1, 'v[".tag"]'),
        ({"Name": 1, "name": 2}, "name", 2, "name"),
        ({"id": 1, "x": {"id": 2}}, "ID", 1, "id"),
        ({"s": {"port": 1}, "d": {"port": "1"}}, "port", 1, "s.port"),
        ({"0": {"1": 5}}, "0.1", 5, "0.1"),
        *[(ENTRIES, field, "y", "P[1].Value") for field in ("P.Force", "Force", 'P["force"]', "P.Force.Value")],
        (ENTRIES, "P[?(@.Name=='Force')].Value", "y", "P[1].Value"),
        ({"p": [{"name": "n", "intValue": 3}]}, "p.n", 3, "p[0].intValue"),
        ({"p": [{"Name": "n", "OldValue": 1, "NewValue": 2}]}, "p.n.NewValue", 2, "p[0].NewValue"),
        ({"p": [["k", "v"]]}, "p.k", "v", "p[0][1]"),
        ({"d": json.dumps({"e": json.dumps([{"f": 1}])})}, "d.e[0].f", 1, "d.e[0].f"),
        ({"d": '{"e": {"f": 1}}'}, "f", 1, "d.e.f"),
        ({"l": ["x", "y"]}, "l", "Y", "l[1]"),
    ],
)
def test_ways_to_cite(record, field, value, path):
    verdict = check(record, cite(field, value))
    assert (codes(verdict), verdict.claims[0].path, verdict.claims[0].result) == ([], path, "grounded")


@pytest.mark.parametrize(
    ("record", "field", "value", "code"),
    [
        (NESTED, "a.b[0].c", 2, "value_mismatch"),
        (NESTED, "a.b[2].c", 2, "unknown_field"),
        (NESTED, "a.b[-1].c", 2, "unknown_field"),
        (NESTED, "a.c", 2, "unknown_field"),
        (NESTED, "x.a.b.c", 2, "unknown_field"),
        ({"FileCount": 4}, "Count", 4, "unknown_field"),
        ({"a": 1}, "b", None, "unknown_field"),
        ({"a": 1}, "$", {"a": 1}, "unknown_field"),
        ({"s": {"port": 1}, "d": {"port": 2}}, "port", 1, "ambiguous_field"),
        ({"s": {"on": True}, "d": {"on": 1}}, "on", True, "ambiguous_field"),
        ({"s": {"v": "1.10"}, "d": {"v": "1.1"}}, "v", "1.1", "ambiguous_field"),
        ({"Name": 1, "name": 2}, "NAME", 2, "ambiguous_field"),
        ({"p": [{"Name": "n", "OldValue": 1, "NewValue": 2}]}, "p.n", 1, "ambiguous_field"),
        (ENTRIES, "P.Force", "x", "value_mismatch"),
        ({"id": 1, "x": {"id": 2}}, "id", 2, "value_mismatch"),
    ],
)
def test_citations_that_fail(record, field, value, code):
    verdict = check(record, cite(field, value))
    assert (codes(verdict), verdict.claims[0].result, verdict.facts) == ([code], code, [])


EQUAL = [
    *[(4, "4"), (4, 4.0), ("4", "4.0"), (0.5, "0.50"), (False, "False"), ("TRUE", True), (None, "null"), (0, -0.0)],
    *[(" a ", "A"), ("é", "e\u0301"), ("“a”", '"a"'), ("Straße", "STRASSE"), (2**80, str(2**80))],
    ("2026-03-01T10:00:00Z", "2026-03-01 05:00:00.000-0500"),
    ("2026-03-01T10:00:00Z", "Sun, 01 Mar 2026 10:00:00 GMT"),
    ("2026-03-01T10:00:00Z", 1772359200000),
    ("2026-03-01 10:00:00", "2026-03-01T10:00:00.0"),
    *[([1, "b", None], ["B", None, "1"]), ({"a": [1, 2]}, '{"a": [2, 1]}'), ([], "[]")],
]
DIFFERENT = [
    *[("007", 7), ("007", "7"), (True, 1), (False, "0"), ("yes", True), ("None", None), ("1.10", "1.1"), ("1_0", 10)],
    *[
        (2**63 + 1, float(2**63)),
        (2**80, 2**80 + 1),
        ("٤", 4),
        ("ａ", "a"),
        ("ſ", "s"),
        ("a b", "ab"),
        ("a\u200b", "a"),
    ],
    ("2026-03-01T10:00:00.1234567Z", "2026-03-01T10:00:00.1234568Z"),
    ("2026-03-01T10:00:00Z", "2026-03-01T10:00:00+01:00"),
    ("2026-03-01T10:00:00Z", "2026-03-01T10:00:00"),
    ("2026-03-01T00:00:00Z", "2026-03-01"),
    *[
        (1772359200, 1772359200000),
        ([1, 2, 3], [1, 2]),
        ([1, 1, 2], [1, 2, 2]),
        ([True], [1]),
        ({"a": 1, "b": 2}, {"a": 1}),
    ],
]
NOTHINGS = [False, None, 0, "", [], {}]
DIFFERENT += [(a, b) for i, a in enumerate(NOTHINGS) for b in NOTHINGS[:i]]


@pytest.mark.parametrize(("left", "right"), EQUAL + DIFFERENT)
def test_values(left, right):
    is_equal = any(left is a and right is b for a, b in EQUAL)
    for recorded, cited in ((left, right), (right, left)):
        assert codes(check({"f": recorded}, cite("f", cited))) == ([] if is_equal else ["value_mismatch"])


def test_a_large_number_written_with_a_fraction_stays_exact():
    text = '{"verdict": "Malicious", "claims": [{"field": "n", "value": 9007199254740993.0}]}'
    assert codes(verify(procedure(), {"n": 9007199254740992}, text)) == ["value_mismatch"]
    assert codes(verify(procedure(), {"n": 9007199254740993}, text)) == []


@pytest.mark.parametrize(
    ("text", "quote", "holds"),
    [
        ("Draft for\n review, v2", "draft for review", True),
        ("inactive, then active", "active", True),
        ("Chrome/109.0.0.0", "Chrome/109", True),
        ("the owner’s copy", "owner's copy", True),
        ("これは下書きです", "下書き", True),
        (["a b", "c d"], "d", True),
        ("inactive", "active", False),
        ("non-compliant", "compliant", False),
        ("it can't run", "it can", False),
        ("from 192.0.2.77", "192.0.2.7", False),
        ("from 192.0.2.7", "192.0.2", False),
        ("paid $1,500", "paid $1", False),
        ("took 2.5 s", "5 s", False),
        ("to example.com.evil.example", "example.com", False),
        ("cafe\u0301", "cafe", False),
        ("a b c", "a c", False),
        (12345, "123", False),
        (None, "x", False),
    ],
)
def test_quotes(text, quote, holds):
    assert codes(check({"t": text}, {"field": "t", "quote": quote})) == ([] if holds else ["value_mismatch"])


@pytest.mark.parametrize(
    "claim",
    ["words", None, 3, [], {}, {"field": "a"}, {"value": 1}, {"field": "", "value": 1}, {"field": 1, "value": 1}]
    + [{"field": "a", "quote": quote} for quote in ("", " ", None, 1)]
    + [{"absent": ""}, {"absent": True}, {"claim": ["x"], "field": "a", "value": 1}],
)
def test_malformed_claims(claim):
    assert codes(check({"a": 1}, claim)) == ["malformed_claim"]


def test_keys_that_structured_output_fills_with_null_are_ignored():
    blank = {"field": None, "value": None, "quote": None, "absent": None, "item": None}
    claims = [{"field": "t", "quote": "b"}, {"field": "n", "value": None}, {"absent": "tags"}]
    verdict = check({"t": "a b", "n": None, "tags": []}, *(blank | claim for claim in claims))
    assert (codes(verdict), [claim.form for claim in verdict.claims]) == ([], ["quote", "value", "absent"])


def test_both_parts_of_a_claim_must_hold():
    assert codes(check({"t": "a b"}, cite("t", "a b", quote="c"))) == ["value_mismatch"]
    assert codes(check({"t": "a b"}, cite("t", "c", quote="a"))) == ["value_mismatch"]
    assert codes(check({"t": "a", "tags": [1]}, cite("t", "a", absent="tags"))) == ["denial_contradicted"]


def test_facts_are_in_the_records_own_words():
    record = {"Rule": {"Level": "High"}, "Subject": "A Draft\nfor you", "Tags": [], "N": None}
    claims = [cite("level", " high"), {"field": "subject", "quote": "a draft"}, {"absent": "tags"}, cite("N", "null")]
    verdict = check(record, *claims, cite("N", 1))
    assert verdict.facts == ['Rule.Level = "High"', 'Subject contains "A Draft"', "Tags = []", "N = null"]
    assert notes(verdict) == ["null_field"]


def test_every_finding_is_reported_with_what_it_needs():
    verdict = check({"Severity": "high"}, cite("Severity", "low"), cite("Severty", "high"), verdict="Fine")
    vocabulary, mismatch, unknown = verdict.findings
    assert (verdict.verdict, verdict.model_verdict, vocabulary.code) == (
        "Requires investigation",
        "Fine",
        "off_vocabulary",
    )
    assert (mismatch.claim, mismatch.field, mismatch.cited, mismatch.recorded) == (0, "Severity", '"low"', '"high"')
    assert "The nearest is Severity" in unknown.message


@pytest.mark.parametrize(
    ("claim", "meets"),
    [
        (cite("sim", True), True),
        (cite("/Rule/Sim", "true"), True),
        (cite("Rule", {"Sim": True, "Id": 1}), True),
        (cite("Rule.Id", 1), False),
        (cite("Other.Sim", True), False),
        (cite("Rule.Sim", False), False),
    ],
)
def test_required_evidence(claim, meets):
    record = {"Rule": {"Sim": True, "Id": 1}} | ({"Other": {"Sim": True}} if "Other" in claim["field"] else {})
    keys = "requires: {no violation: [Rule.Sim]}"
    assert ("missing_required_evidence" not in codes(check(record, claim, keys=keys))) == meets
    assert "missing_required_evidence" not in codes(check(record, claim, keys=keys, verdict="Malicious"))


def test_without_prose_a_verified_verdict_holds_no_sentence():
    response = answer(
        cite("a", 1, "Mallory did it", item="Mallory"),
        {"claim": "Mallory", "absent": "t"},
        reasoning="Mallory",
        x="Mallory",
    )
    verdict = verify(procedure("prose: none"), {"a": 1, "t": []}, response)
    assert (verdict.status, verdict.prose, verdict.response) == ("verified", "none", None)
    assert "Mallory" not in verdict.model_dump_json()
    assert "Mallory" in verify(procedure("prose: none"), {"a": 2, "t": []}, response).response


@pytest.mark.parametrize("record", ["[1]", "null", "", "{", b"\xff\xfe\xfd", None, 4, [{"a": 1}], {(1, 2): 3}])
def test_a_record_that_is_no_object(record):
    verdict = check(record, cite("a", 1))
    assert (codes(verdict), verdict.model_verdict) == (["unreadable_event"], "No violation")


def test_limits():
    deep = '{"a":' * 101 + "1" + "}" * 101
    for record in (deep, '{"a":' * 100_000, {"a": "é" * 450_000}):
        assert codes(check(record, cite("a", 1))) == ["limit_exceeded"]
    assert codes(check(deep[5:-1], cite("a" + ".a" * 99, 1))) == []
    assert codes(check({"a": 1}, cite("a", 1), reasoning="x" * 900_000)) == ["limit_exceeded"]


def test_a_long_value_is_cut_in_the_verdict():
    verdict = check({"a": "x" * 100_000}, cite("a", "y"))
    assert len(verdict.model_dump_json()) < 5000 and json.loads(verdict.claims[0].recorded).endswith("…")


def test_our_own_fault_is_a_finding_and_the_other_checks_still_run(monkeypatch):
    def broken(context):
        raise KeyError("a withheld value")

    from claimledger.validators import verifier

    monkeypatch.setattr(verifier, "ANSWER_CHECKS", [broken, *verifier.ANSWER_CHECKS])
    verdict = check({"a": 1}, cite("a", 2))
    assert codes(verdict) == ["checker_error", "value_mismatch"]
    assert "KeyError" in verdict.findings[0].message and "withheld value" not in verdict.model_dump_json()


def test_endless_searching_is_refused(monkeypatch):
    monkeypatch.setattr("claimledger.validators.record.lookup._MAX_WORK", 1000)
    verdict = check({"s": [{"a": 1}] * 100}, *(cite(f"s.q{n}", 1) for n in range(5)))
    assert "limit_exceeded" in codes(verdict) and "grounded" not in [claim.result for claim in verdict.claims]
