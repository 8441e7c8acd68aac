"""Each row is a record, the field cited, sentences that are true of it, and sentences that are false."""

# ruff: noqa: E501

import json

import pytest
from answers import check, cite, codes, procedure, reason

FLOW = {"src_ip": "192.0.2.7", "dest_ip": "198.51.100.9", "src_port": 51000, "dest_port": 443}
AUDIT = {"actor": {"email": "ana@example.com"}, "target": {"email": "bo@example.com"}, "action": "grant"}
CHANGE = {"old_value": "member", "new_value": "admin"}
PROCESS = {"process": {"name": "cmd.exe", "pid": 20}, "parent": {"name": "word.exe", "pid": 10}}

ROWS = [
    ({"mfaUsed": False}, "mfaUsed", ["MFA was not used", "MFA wasn't used", "It was a password-only login", "MFA was skipped", "mfaUsed is false", "The login succeeded without MFA", "The MFA flag is recorded"], ["MFA was used", "The user passed multi-factor authentication", "mfaUsed is true", "No alert fired, but MFA was used"]),
    ({"mfaUsed": True}, "mfaUsed", ["MFA was used", "MFA did not stop the attacker", "MFA was not skipped", "MFA was used, not a password alone"], ["MFA was not used", "There was no MFA", "MFA was off", "The login lacked MFA"]),
    ({"mfaDisabled": True}, "mfaDisabled", ["MFA is off", "MFA is not enabled", "There is no MFA"], ["MFA is enabled", "MFA is not disabled"]),
    ({"mfaDisabled": False}, "mfaDisabled", ["MFA is enabled", "MFA is not disabled"], ["MFA is disabled"]),
    ({"Simulation": True}, "Simulation", ["The rule was not enforcing", "The rule only simulated", "Nothing was blocked"], ["The rule was enforcing", "It was not a simulation"]),
    ({"encrypted": "false"}, "encrypted", ["It is unencrypted", "It is stored in plain text", "Encryption is disabled"], ["It is encrypted"]),
    ({"is_internal": False}, "is_internal", ["The sender is external", "It is not internal"], ["The sender is internal", "It is not external"]),
    ({"MatchedOnContent": False}, "MatchedOnContent", ["The match was on metadata"], ["The content matched", "The match was on content"]),
    ({"Count": 600, "Confidence": 85}, "Confidence", ["The confidence was 85"], ["The count was 85"]),
    ({"Count": 600, "Confidence": 85}, "Count", ["600 items matched with confidence 85"], ["The confidence was 600"]),
    ({"h": [{"patched": True}, {"patched": False}]}, "h[0].patched", ["One host is patched", "Not all hosts are patched"], ["All hosts are patched"]),
    ({"status": 503}, "status", ["It returned a 5xx error"], ["It returned 200", "It returned a 2xx status"]),
    ({"balance": -40}, "balance", ["It is overdrawn by 40", "The balance is -40"], ["The balance is 40"]),
    ({"isRead": False}, "isRead", ["It is unread"], ["The recipient opened it"]),
    ({"success": True}, "success", ["It went through", "It did not fail"], ["It failed", "It failed to apply", "It was turned down"]),
    ({"action": "BLOCK"}, "action", ["It was stopped", "It was not allowed", "It was successfully blocked", "The exploit failed"], ["It was allowed", "It was not blocked", "The firewall let it through"]),
    ({"status": "notApplied"}, "status", ["The policy was skipped"], ["The policy was applied", "The policy was enforced"]),
    ({"status": "inactive"}, "status", ["The account is not active"], ["The account is active"]),
    ({"severity": "high"}, "severity", ["Severity is high, not low", "It is serious"], ["Severity is low", "Severity is not high"]),
    ({"statusCode": 403}, "statusCode", ["It was refused"], ["The request succeeded", "The status was 200"]),
    ({"ip": "10.1.2.3"}, "ip", ["It is a private address"], ["It is a public address"]),
    ({"country": "BR"}, "country", ["It came from Brazil", "It is outside the US"], ["It came from Russia"]),
    ({"attachments": []}, "attachments", ["The attachment list is empty", "Attachments were checked"], ["It had attachments", "It had two attachments"]),
    ({"failedAttempts": 12}, "failedAttempts", ["There were twelve failed attempts", "A dozen attempts failed", "About 10 attempts failed", "At least 12 failed", "No more than 20 attempts failed", "Between 10 and 15 attempts failed", "12 attempts failed in 5 minutes", "Attempts exceeded the limit of 5", "Many attempts failed", "One account had failed attempts"], ["There were 21 failed attempts", "More than 12 attempts failed", "At most ten failed", "There was a single failed attempt", "Between 1 and 5 attempts failed", "Hundreds of attempts failed", "There were 3 failed attempts from 12 hosts", "There were 12, which is under 10"]),
    ({"count": 1}, "count", ["It happened once"], ["It happened twice", "It happened repeatedly", "It was seen 3 times"]),
    ({"n": 1250}, "n", ["There were 1,250", "There were 1.25k", "There were over a thousand", "There were one thousand two hundred and fifty"], ["There were 1,205", "There were over two thousand"]),
    ({"bytes": 5242880}, "bytes", ["5 MB was sent", "About 5.2 MB was sent", "It was over 1MB", "It was under a gigabyte"], ["5 GB was sent", "50 MB was sent", "It was under 1 MB", "5 KB was sent"]),
    ({"duration_seconds": 7200}, "duration_seconds", ["It lasted two hours", "It lasted 120 minutes", "It lasted over an hour"], ["It lasted two minutes", "It lasted under an hour", "It lasted 7200 minutes"]),
    ({"confidence": 0.85}, "confidence", ["Confidence is 85%", "Confidence is 0.85", "Confidence is above 80%"], ["Confidence is 58%", "Confidence is below 50%"]),
    ({"ttl": "14 days"}, "ttl", ["It lasts two weeks"], ["It lasts 30 days"]),
    ({"recipients": ["a", "b", "c"]}, "recipients", ["There were three recipients", "Two of the recipients are new", "One recipient is a guest"], ["There were two recipients", "It had five recipients"]),
    ({"spamScore": 40, "phishScore": 60}, "spamScore", ["The spam score is below the phish score", "It scored 40 out of 100"], ["The phish score is 40", "The spam score is higher than the phish score"]),
    ({"at": "2026-03-01T10:05:00Z"}, "at", ["It was on 1 March 2026 at 10:05", "It was in March 2026", "It was before 11:00"], ["It was on March 2", "It was at 22:05 UTC", "It was on 2025-03-01"]),
    ({"agent": "Mozilla/5.0 Chrome/108.0.1"}, "agent", ["It was Chrome 108"], ["It was Chrome 96", "It was Firefox"]),
    (FLOW, "dest_port", ["The destination port was 443", "The client connected to port 443", "The port was 443", "It went from port 51000 to port 443"], ["The source port was 443", "The client's port was 443"]),
    (FLOW, "src_ip", ["It came from 192.0.2.7", "192.0.2.7 connected to the server", "The reply went back to 192.0.2.7"], ["The destination was 192.0.2.7", "It was sent to 192.0.2.7", "It came from 198.51.100.9"]),
    (FLOW | {"src_port": 443}, "dest_port", ["The source port was 443"], []),
    (AUDIT, "actor.email", ["ana@example.com granted the role", "It was granted by ana@example.com", "The user is ana@example.com"], ["The target was ana@example.com", "The role was granted to ana@example.com", "ana@example.com was promoted"]),
    (AUDIT, "target.email", ["bo@example.com received the role", "The actor gave it to bo@example.com"], ["The actor was bo@example.com", "bo@example.com made the change", "The user who handed out the role is bo@example.com"]),
    (CHANGE, "old_value", ["The role was previously member", "It went from member to admin", "The role was member"], ["The new role is member", "After the change the role is member", "It was changed to member"]),
    (CHANGE, "new_value", ["The role is now admin", "The role was changed to admin"], ["The old role was admin"]),
    (PROCESS, "parent.name", ["word.exe spawned it", "It was launched by word.exe", "The parent process is word.exe"], ["The child process is word.exe", "word.exe was launched by cmd.exe"]),
    (PROCESS, "process.name", ["The process is cmd.exe", "The parent spawned cmd.exe"], ["The parent process is cmd.exe"]),
    ({"policyAccess": "READ_WRITE", "reportAccess": "NONE"}, "policyAccess", ["It has read-write policy access"], ["It has read-write access to reports"]),
    ({"firstSeen": "2026-01-01T00:00:00Z", "lastSeen": "2026-03-01T00:00:00Z"}, "lastSeen", ["It was last seen on 1 March"], ["It was first seen on 1 March"]),
]  # fmt: skip
CASES = [
    pytest.param(record, field, sentence, is_false, id=sentence)
    for record, field, *sentences in ROWS
    for is_false in (False, True)
    for sentence in sentences[is_false]
]


@pytest.mark.parametrize(("record", "field", "sentence", "is_false"), CASES)
def test_sentence(record, field, sentence, is_false):
    value = procedure().view(record).get(field, record.get(field))
    found = codes(check(record, cite(field, value, sentence)))
    assert ("sentence_mismatch" in found) if is_false else not found


def test_a_quote_that_drops_its_negation():
    claim = {"claim": "It was approved", "field": "note", "quote": "approved by Ana"}
    assert codes(check({"note": "This was not approved by Ana"}, claim)) == ["sentence_mismatch"]


@pytest.mark.parametrize(
    ("record", "true", "false"),
    [
        ({"description": "It has 4 signals"}, "It has four signals.", "It has seven signals."),
        ({"hosts": ["a", "b"]}, "Two hosts were hit.", "Five hosts were hit."),
        ({"result": "denied"}, "The login was refused.", "The login was allowed."),
        ({"isInteractive": False}, "The sign-in was not interactive.", "The sign-in was interactive."),
        ({"a": "2026-03-01T10:00:00Z", "b": "2026-03-01T10:11:00Z"}, "It took 11 minutes.", "It took three hours."),
        ({"at": "2026-03-01T10:00:00Z"}, "It was on 1 March.", "It was on 9 March."),
        (AUDIT, "ana@example.com promoted bo@example.com.", "bo@example.com promoted ana@example.com."),
    ],
)
def test_reasoning(record, true, false):
    assert (codes(reason(record, true)), codes(reason(record, false))) == ([], ["sentence_mismatch"])


@pytest.mark.parametrize(
    ("words", "record", "claim"),
    [
        ("{opposites: [[[sealed], [ajar]]]}", {"door": "sealed"}, cite("door", "sealed", "The door is ajar")),
        ("{synonyms: [[pii, personal data]]}", {"pii": False}, cite("pii", False, "It holds personal data")),
        ("{roles: [[payer, payee]]}", {"payer": "a1", "payee": "b2"}, cite("payer", "a1", "The payee is a1")),
    ],
)
def test_a_procedure_can_add_words(words, record, claim):
    assert codes(check(record, claim, keys=f"words: {words}")) == ["sentence_mismatch"]


def test_a_sentence_is_held_to_the_other_fields_that_it_names():
    record = {"delivered": False, "quarantined": True, "spf": "fail", "dkim": "pass"}
    assert codes(check(record, cite("quarantined", True, "It was not delivered"))) == []
    assert codes(check(record, cite("spf", "fail", "SPF failed although DKIM passed"))) == []
    assert codes(check(record, cite("spf", "fail", "SPF failed, and DKIM failed too"))) == ["sentence_mismatch"]


def test_a_sentence_may_repeat_its_path_and_value_but_not_deny_them():
    record = {"old": {"aws:user/tag.id": 'say "hi"', "tags": []}, "new": {"aws:user/tag.id": "b", "tags": [1]}}
    for path, value in [("old.aws:user/tag.id", 'say "hi"'), ("old.tags", [])]:
        assert codes(check(record, cite(path, value, f"{path} is {json.dumps(value)}"))) == []
    claim = cite("user", "ana@example.com", "The user is not ana@example.com")
    assert codes(check({"user": "ana@example.com"}, claim)) == ["sentence_mismatch"]


def test_a_flood_of_negations_is_refused():
    assert codes(reason({}, "no " * 1001)) == ["limit_exceeded"]
