"""Each row is a record, the field cited (None for the reasoning), true sentences, and false ones."""

# ruff: noqa: E501

import pytest
from answers import check, cite, codes, reason

AUDIT = {"actor": {"email": "ana@example.com"}, "target": {"email": "bo@example.com"}}
FLOW = {"src_ip": "192.0.2.7", "dest_ip": "198.51.100.9"}
NAMES = {"groupName": "night-shift", "bucketName": "ledger-2", "path": "/folders/Q3-plans/vaults/v7"}
MAIL = {"senderIP": "192.0.2.7", "clickIP": "192.0.2.8"}
TEXTS = {"summary": "The job erased backup catalogs. A password spray was attempted.", "engines": ["av", "sandbox"]}

MISMATCHES = [
    # A name of another kind of thing
    (NAMES, "groupName", ["The group is night-shift", "The group night-shift got the bucket"], ["The bucket is night-shift"]),
    (NAMES, None, ["It opened the folder Q3-plans."], ["It opened the vault Q3-plans."]),
    # Another value in the cited one's place
    ({"branch": "fix-7", "workflow": "Nightly"}, "branch", ["The branch was fix-7", "The workflow was Nightly"], ["The branch was Nightly"]),
    ({"writer": "reg.exe", "file": "calc.exe"}, "writer", ["reg.exe wrote calc.exe"], ["It was written by calc.exe"]),
    # Words that fit another field, or that oppose the path
    (MAIL, "clickIP", ["It was clicked from 192.0.2.8"], ["It was sent from 192.0.2.8"]),
    ({"removedMembers": ["kim"]}, "removedMembers[0]", ["kim was removed"], ["kim was added"]),
    # Roles, from the form of the clause
    (AUDIT, "actor.email", ["ana@example.com muted the user", "The signed-in user is ana@example.com"], ["ana@example.com was muted", "The user who was banned is ana@example.com", "The invitation went to ana@example.com"]),
    (AUDIT, "target.email", ["bo@example.com was muted", "The account is owned by bo@example.com"], ["The export was triggered by bo@example.com", "The operator was bo@example.com"]),
    (FLOW, "src_ip", ["192.0.2.7 contacted the destination"], ["The machine that was contacted is 192.0.2.7"]),
    (FLOW, "dest_ip", ["The client talked to 198.51.100.9"], ["198.51.100.9 initiated the connection"]),
    ({"changes": {"from": "draft", "to": "final"}}, "changes.from", ["It was renamed from draft"], ["It was renamed to draft"]),
    (AUDIT, "actor.email", ["ana@example.com was prompted for a code", "ana@example.com was then denied"], ["ana@example.com was suspended"]),
    ({"subscription_name": "core-eu-2", "tenant": "t-9"}, "subscription_name", ["It is in the core-eu-2 subscription"], []),
    # States
    ({"signals": ["Rooted=NEGATIVE"]}, "signals[0]", ["The phone is not rooted"], []),
    ({"signals": ["Rooted=POSITIVE"]}, "signals[0]", ["The phone is rooted"], ["The phone is not rooted"]),
    ({"processBlocked": False}, "processBlocked", ["The process was not blocked"], ["The process was blocked by the agent"]),
    ({"quarantined": False}, "quarantined", ["They tried to quarantine it"], ["It was moved to quarantine"]),
    ({"blocked": False}, "blocked", ["It reached the host"], ["It was stopped before reaching the host"]),
    ({"success": True}, "success", ["The key was created"], ["The key could not be created"]),
    ({"exitCode": 0}, "exitCode", ["It succeeded"], ["It crashed"]),
    ({"dkim_pass": True}, None, ["It failed SPF but passed DKIM."], ["It passed SPF but failed DKIM."]),
    # Numbers
    ({"uri": "/w?wait=120"}, "uri", ["The wait was 120 seconds", "The wait was 2 minutes"], ["The wait was 210 seconds"]),
    ({"maxCount": 1}, "maxCount", ["It asked for up to one instance"], ["It asked for up to six instances"]),
    ({"hosts": "[a1 b2]"}, "hosts", ["It has two entries"], ["It has five entries"]),
    ({"cmd": "nc 192.0.2.7 80"}, None, ["It used port 80.", "It is ten times the usual."], ["It used port 8443."]),
]  # fmt: skip

DENIALS = [
    ({"signals": "{Rooted=false, Roaming=NEGATIVE}"}, ["There were no signals."], []),
    ({"signals": "{Rooted=true, Roaming=NEGATIVE}"}, [], ["There were no signals."]),
    # What a text or a list holds
    (TEXTS, ["No password was sprayed.", "No files were encrypted."], ["No backup catalogs were erased.", "No antivirus scan was run."]),
    # Words that do not narrow a denial
    ({"traceId": "t1"}, ["There is no span to pivot on."], ["There is no trace ID to pivot on."]),
    ({"ownerId": "u1"}, ["No reviewer is assigned to the app."], ["No owner is assigned to the app."]),
    ({"hostname": "h1"}, ["The alert omits the user."], ["The alert omits the hostname."]),
    ({"quarantineFolder": "Junk"}, ["It was not opened."], ["It was not quarantined."]),
    # What is only unknown
    ({"is_firewall_enabled": "unknown"}, ["The firewall's state is not recorded."], ["Its firewall is turned off."]),
    ({"assignee": None}, ["No assignee is recorded."], ["The case remains unassigned."]),
    ({"lastActivity": None}, ["The request never arrived."], ["The key has never been touched."]),
    ({"status": "open", "resolvedAt": None}, ["The case is unresolved."], []),
]  # fmt: skip


def _codes(record, field, sentence):
    if field is None:
        return codes(reason(record, sentence))
    value = record
    for step in field.replace("[0]", ".0").split("."):
        value = value[int(step) if step.isdigit() else step]
    return codes(check(record, cite(field, value, sentence)))


@pytest.mark.parametrize(("record", "field", "true", "false"), MISMATCHES)
def test_mismatches(record, field, true, false):
    assert [each for each in true if _codes(record, field, each)] == []
    assert [each for each in false if "sentence_mismatch" not in _codes(record, field, each)] == []


@pytest.mark.parametrize(("record", "true", "false"), DENIALS)
def test_denials(record, true, false):
    assert [each for each in true if _codes(record, None, each)] == []
    assert [each for each in false if not any(c.startswith("denial_") for c in _codes(record, None, each))] == []


@pytest.mark.parametrize(
    "sentence",
    ["It ran on APP-GW02.", "It ran on DC07.", "It was forked from acme-labs/billing-api.", "It ran on LAPTOP-KIM.", "The user jsmith did it.", "It made a user named ghost."],
)  # fmt: skip
def test_short_invented_names(sentence):
    assert _codes({"user": "ana"}, None, sentence) == ["unknown_literal"]


@pytest.mark.parametrize("pair", ["sign-in/sign-out", "read-only/write-once", "high-risk/low-risk", "and/or"])
def test_a_pair_of_words_is_no_repository(pair):
    assert _codes({"user": "ana"}, None, f"It belongs to {pair} activity.") == []


def test_the_start_of_an_identifier_may_be_given():
    record = {"id": "7a55031b-98f4"}
    assert _codes(record, None, "The ID starts 7a55031b.") == []
    assert _codes(record, None, "The ID starts 7a55031c.") == ["unknown_literal"]


def test_a_withheld_text_is_not_copied_into_a_finding():
    verdict = check({**TEXTS, "k": 1}, cite("k", 1, "No backup catalogs were erased"), keys="withheld: [summary]")
    assert codes(verdict) == ["denial_contradicted"]
    assert "spray" not in repr(verdict.model_dump())
