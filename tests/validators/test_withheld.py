"""No route leads from a hidden value to a verdict, and no guess at one is confirmed."""

import json

import pytest
from answers import check, cite, codes, procedure, reason

SECRET = "zebra-7431"

HIDING = [
    ("withheld: [User]", lambda s: {"User": s}, "User"),
    ("withheld: [user]", lambda s: {"User": {"Mail": s}}, "Mail"),
    ("withheld: [User]", lambda s: {"User": {s: 1}}, f"User.{SECRET}"),
    ("withheld: [user]", lambda s: {"user.mail": s}, "user.mail"),
    ("withheld: ['F[*].Name']", lambda s: {"F": [{"Name": s, "Size": 1}]}, "F[0].Name"),
    ("withheld: ['F[*].Name']", lambda s: {"F": {"Name": s, "Size": 1}}, "F.Name"),
    ("withheld: [F.Name]", lambda s: {"F": [[{"Name": s}]]}, "F[*][*].Name"),
    ("withheld: ['/F/0']", lambda s: {"F": [s]}, "F"),
    ("withheld: [d.user]", lambda s: {"d": json.dumps({"user": s, "n": 1})}, "d.user"),
    ("withheld: [d.user]", lambda s: {"d": json.dumps(json.dumps({"user": s}))}, "d.user"),
    ("withheld: [d.user]", lambda s: {"d": f'{{"user": "{s}", "n'}, "d"),
    ("withheld: [d]", lambda s: {"d": json.dumps({"user": s})}, "user"),
    ("withheld: [P.To]", lambda s: {"P": [{"Name": "To", "Value": s}]}, "P[0].Value"),
    ("withheld: ['P[*].Value']", lambda s: {"P": [{"Name": "To", "Value": s}]}, "P.To"),
    ("fields: [kind]", lambda s: {"User": s}, "User"),
    ("fields: [kind, User]\nwithheld: [User]", lambda s: {"User": s}, "User"),
    ("fields: [kind, d.n]", lambda s: {"d": json.dumps({"user": s, "n": 1})}, "d.user"),
    ("max_items: 1", lambda s: {"F": ["a", s]}, "F[1]"),
    ("max_items: 1", lambda s: {"F": [{"a": 1}, {"b": s}]}, "F.b"),
]


@pytest.mark.parametrize(("keys", "build", "field"), HIDING)
def test_a_right_guess_looks_like_a_wrong_one(keys, build, field):
    right, wrong = ({"kind": "a", **build(secret)} for secret in (SECRET, "other-1"))
    assert SECRET not in procedure(keys).prompt(right)
    for claim in (cite(field, SECRET), {"field": field, "quote": SECRET}):
        verdict = check(right, claim, keys=keys)
        assert verdict == check(wrong, claim, keys=keys)
        assert codes(verdict) == ["withheld_field"] and verdict.findings[0].withheld


@pytest.mark.parametrize(("keys", "build", "field"), HIDING)
def test_no_message_copies_it(keys, build, field):
    record = {"kind": "a", **build(SECRET)}
    parent = next(iter(build(SECRET)))
    claims = [
        cite(parent, 0),
        cite(parent, {}),
        {"field": parent, "quote": "q"},
        cite("zebra", 1),
        cite(f"{parent}.x", 1),
    ]
    claims += (
        [] if "max_items" in keys else [{"absent": parent}, cite("kind", "a", f"There is no {parent}, and no mail.")]
    )
    assert "7431" not in check(record, *claims, keys=keys).model_dump_json()


def test_a_parent_cannot_be_cited_whole():
    record, keys = {"F": [{"Name": SECRET, "Size": 1}]}, "withheld: ['F[*].Name']"
    for value in (record["F"], [{"Size": 1}], {"Size": 1}):
        assert codes(check(record, cite("F", value), keys=keys)) == ["withheld_field"]
    assert codes(check(record, cite("F.Size", 1), keys=keys)) == []


def test_a_cut_list_proves_its_shown_members_and_not_its_length():
    record, keys = {"F": ["a", "b", "c"]}, "max_items: 2"
    assert check(record, cite("F", "b"), keys=keys).facts == ['F[1] = "b"']
    assert codes(check(record, cite("F", ["a", "b"]), keys=keys)) == ["withheld_field"]
    assert check(record, cite("F", "c"), keys=keys) == check({"F": ["a", "b", "d"]}, cite("F", "c"), keys=keys)
    assert codes(check({"F": [{"a": 1}] * 3}, cite("F.z", 1), keys=keys)) == ["unknown_field"]


def test_a_withheld_name_of_an_entry_is_not_confirmed():
    keys, claim = "withheld: ['P[*].Name']", cite(f"P.{SECRET}", 1)
    right, wrong = ({"P": [{"Name": name, "Value": 1}]} for name in (SECRET, "other"))
    assert check(right, claim, keys=keys) == check(wrong, claim, keys=keys)


def test_an_ending_means_the_shown_field():
    assert codes(check({"a": {"id": 1}, "b": {"id": 2}}, cite("id", 1), keys="withheld: [b]")) == []


def test_an_entry_listed_by_name_is_shown_with_its_name():
    record = {"P": [{"Name": "To", "Value": "x"}, {"Name": "Key", "Value": SECRET}]}
    assert procedure("fields: [P.To]").view(record) == {"P[0].Name": "To", "P[0].Value": "x"}


def test_a_withheld_identifier_is_unknown_to_the_screen():
    assert codes(reason({"ip": "192.0.2.7"}, "It came from 192.0.2.7.", "withheld: [ip]")) == ["unknown_literal"]


def test_the_screen_does_not_compare_with_a_withheld_sibling():
    record = {"src_port": 7431, "dest_port": 443}
    verdict = check(record, cite("dest_port", 443, "The source port was 443"), keys="withheld: [src_port]")
    assert "7431" not in verdict.model_dump_json()


@pytest.mark.parametrize(
    ("record", "hidden", "code"),
    [
        ({"vendors": [SECRET], "text": "a"}, "vendors", "denial_contradicted"),
        ({"vendors": None, "text": "a"}, "vendors", "denial_unsupported"),
        ({"vendors": [], "text": f"https://{SECRET}"}, "text", "denial_contradicted"),
        ({"vendors": [], "text": None}, "text", "denial_unsupported"),
        ({"vendors": ["Contoso", SECRET], "text": "a"}, "'vendors[1]'", "denial_contradicted"),
    ],
)
def test_a_denial_that_rests_on_hidden_data_says_so(record, hidden, code):
    keys = f"withheld: [{hidden}]\nsubjects: {{vendor: {{fields: [vendors], raw: {{field: text, patterns: [http]}}}}}}"
    (finding,) = reason(record, "No vendor was named.", keys).findings
    assert (finding.code, finding.withheld) == (code, True) and SECRET not in finding.message
