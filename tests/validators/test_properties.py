import json
import subprocess
import sys

from answers import answer, check, cite, codes, procedure
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claimledger.validators import verify
from claimledger.validators.record.paths import parse

seeded = settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))

any_text = st.text(st.characters(), max_size=8)
keys = st.one_of(
    st.sampled_from(["a", "A", "b", "a.b", "Name", "Value", "0", "*", "$", "", "a[0]", "/a", " a"]), any_text
)
scalars = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(allow_nan=False), any_text)


def nested(leaves):
    def grow(children):
        objects = st.dictionaries(keys, children, max_size=4)
        return st.one_of(objects, st.lists(children, max_size=4), objects.map(json.dumps))

    return st.recursive(leaves, grow, max_leaves=12)


records = st.dictionaries(keys, nested(scalars), min_size=1, max_size=4)
WORDS = (
    "no not never without any the a was is of to from by and or but , . 0 3 1.5 two MB hours more than between once "
)
WORDS += (
    "user port source parent old new failed blocked MFA recorded a b name value vendor 192.0.2.1 a@example.com \" ' ("
)
sentences = st.lists(st.one_of(st.sampled_from(WORDS.split()), any_text), max_size=12).map(" ".join)
claims = st.fixed_dictionaries(
    {"claim": sentences},
    optional={"field": keys, "value": nested(scalars), "quote": any_text, "absent": keys, "item": scalars},
)
EVERYTHING = """withheld: [b, 'a[*].Name']
max_items: 2
attacker_writable: [a]
requires: {No violation: [a]}
subjects: {vendor: {fields: [a], raw: {field: A, patterns: [x]}}}
evidence: {items: a, id: Name, reach_by: Value}
severity: {low: 1}"""


@seeded
@given(records, st.sampled_from(["", "withheld: [b, a.Name]\nmax_items: 2", "fields: [a, A.b]"]))
def test_a_truthful_citation_is_grounded_and_a_changed_one_is_not(record, extra):
    for path, value in procedure(extra).view(record).items():
        assert codes(check(record, cite(path, value), keys=extra)) == [], path
        assert check(record, cite(path, f"{value} changed"), keys=extra).claims[0].result != "grounded"


@seeded
@given(st.one_of(records, nested(scalars), st.binary(), any_text), st.one_of(nested(scalars), st.binary(), any_text))
def test_nothing_makes_verify_raise(record, response):
    verdict = verify(procedure(EVERYTHING), record, response)
    assert verdict.findings and "checker_error" not in codes(verdict) and verdict.model_dump_json()


@seeded
@given(
    records,
    st.lists(claims, max_size=3),
    st.lists(sentences, min_size=1, max_size=3),
    st.sampled_from(["", EVERYTHING]),
)
def test_no_answer_breaks_a_check(record, wild, said, extra):
    shown = procedure(extra).view(record).items()
    truthful = [cite(path, value, sentence) for (path, value), sentence in zip(shown, said, strict=False)]
    verdict = check(record, *wild, *truthful, reasoning=said[0], keys=extra)
    assert "checker_error" not in codes(verdict) and verdict.model_dump_json()


@seeded
@given(records, nested(st.just("zebra")), st.lists(claims, max_size=3), sentences, st.booleans())
def test_no_withheld_value_reaches_a_verdict(record, secret, wild, reasoning, in_string):
    holder = {"shown": 1, "private": {"zebra": secret}}
    record = {**record, "user": json.dumps(holder) if in_string else [holder]}
    extra = "withheld: [user.private]\nattacker_writable: [user]\n"
    extra += "subjects: {vendor: {fields: [user], raw: {field: user, patterns: [z]}}}"
    probes = [cite("user", 0), cite("private", 0), cite("zebr", 0), {"absent": "user"}, {"absent": "vendor"}]
    verdict = verify(procedure(extra), record, answer(*wild, *probes, reasoning=f"No user. {reasoning}"))
    assert "zebra" not in verdict.model_dump_json() + procedure(extra).prompt(record)


@seeded
@given(st.text("ab.[]\"'\\*$/~0 ", max_size=20))
def test_any_text_can_be_read_as_a_path(path):
    assert all(isinstance(step, str) for step in parse(path))
    assert "checker_error" not in codes(check({"a": [{"b": 1}]}, cite(path, 1)))


def test_importing_loads_no_service_client():
    script = "import sys, claimledger.validators; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"confluent_kafka", "faust", "redis", "clickhouse_connect", "chdb"}.isdisjoint(loaded.split())
