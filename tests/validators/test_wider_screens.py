"""Each row is a record, the field cited (None for the reasoning), true sentences, and false ones."""

# ruff: noqa: E501

import pytest
from answers import check, cite, codes, reason

AUDIT = {"actor": {"email": "ana@example.com"}, "target": {"email": "bo@example.com"}}
FLOW = {"src_ip": "192.0.2.7", "dest_ip": "198.51.100.9"}
NAMES = {"groupName": "night-shift", "bucketName": "ledger-2", "path": "/folders/Q3-plans/vaults/v7"}
MAIL = {"senderIP": "192.0.2.7", "clickIP": "192.0.2.8"}
SIZES = {"request_bytes": 900, "response_bytes": 200}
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
    ({"uri": "/list?page=3&limit=400"}, "uri", ["It was capped at 400 rows"], ["It was capped at 40 rows"]),
    ({"tlsVersion": "TLSv1.3"}, "tlsVersion", ["It used TLS 1.3", "It is newer than 1.2"], ["It used TLS 1.1", "It is older than 1.2"]),
    ({"tlsVersion": "TLS1_3"}, "tlsVersion", ["It used TLS 1.3"], []),
    ({"seconds": 7300}, "seconds", ["It took 7,300 seconds, about two hours"], ["It took 7,300 seconds, about nine hours"]),
    ({"wait": "0.25s"}, "wait", ["It took 250 milliseconds"], ["It took over a minute"]),
    ({"expiry": "TWO_WEEKS"}, "expiry", ["It lasts two weeks"], ["It lasts five weeks"]),
    ({"keys": '["a", "b"]'}, "keys", ["Two keys are listed"], ["Six keys are listed"]),
    ({"pkts_in": 4, "pkts_out": 5, "code": 403}, None, ["There were nine packets.", "It ended with a 403."], ["It ended with a 401."]),
    (SIZES, "request_bytes", ["The client sent 900 bytes", "It sent more than it got back"], ["The server sent back 900 bytes", "It sent less than it received"]),
    # The two ends of an act, with or without a field for the other end
    ({"callerIp": "192.0.2.7"}, "callerIp", ["The call came from 192.0.2.7", "The scanning host is 192.0.2.7"], ["The host being scanned is 192.0.2.7", "The portal is hosted at 192.0.2.7", "The server was listening on 192.0.2.7", "The victim has the address 192.0.2.7"]),
    ({"server_addr": "192.0.2.7"}, "server_addr", ["The reply came from 192.0.2.7", "The file was pulled from 192.0.2.7", "The host that handled it is 192.0.2.7"], ["The upload was sent from 192.0.2.7", "The attacker is 192.0.2.7"]),
    ({"src_ip": "192.0.2.7", "src_port": 53, "dest_port": 40000}, "src_ip", ["The server is 192.0.2.7"], []),
    ({"userId": "ana@example.com"}, "userId", ["ana@example.com revoked it", "The targeted user is ana@example.com"], ["The user who was deleted is ana@example.com", "It was granted to ana@example.com"]),
    ({"actor": "ana@example.com", "target": "ana@example.com"}, "actor", ["The user who was deleted is ana@example.com"], []),
    ({"bounce": "ana@example.com", "recipient": "bo@example.com"}, "bounce", ["Bounces go to ana@example.com"], ["It was delivered to ana@example.com"]),
    ({"natSource": "192.0.2.7", "source": "10.0.0.1", "destination": "192.0.2.9"}, "natSource", ["The source was translated to 192.0.2.7"], []),
    ({"before": {"mode": "a1"}, "after": {"cert": "k.pem"}}, "after.cert", ["The file is now k.pem"], ["The file before the change was k.pem"]),
    ({"clientRequestHost": "example.com", "clientIp": "192.0.2.7"}, "clientRequestHost", ["It was aimed at example.com"], []),
    ({"source_id": "u-12"}, "source_id", ["The promoted user has the ID u-12"], []),
    # What a value is called
    ({"visibility": "public", "repository": "acme/site"}, "visibility", ["The repository is now public"], []),
    ({"access": "read-only", "tier": "gold", "user": "ana"}, "access", ["The user is read-only"], []),
    ({"size": "242", "sessionid": "2968"}, "size", ["The whole session was 242 bytes"], []),
    ({"tenantId": "t-41", "ticketId": "c-77"}, "tenantId", ["The tenant has the ID t-41"], ["The ticket's ID is t-41"]),
    ({"hostname": "zorn"}, "hostname", ["The machine is called zorn", "It was logged on zorn"], ["The user who ran it is named zorn"]),
    ({"region": "eu-9", "database": "db7"}, "region", ["The database is in eu-9"], []),
    # Flags, however the rest is worded
    ({"notified": False}, "notified", ["No notification went out"], ["A notification went out to the owner"]),
    ({"needs_reboot": False}, "needs_reboot", ["No restart is needed"], ["It must be restarted to finish"]),
    ({"policyMatch": True}, "policyMatch", ["A policy matched it"], ["It matched none of the policies"]),
    ({"result": "True"}, "result", ["It completed"], ["It failed to complete"]),
    ({"status": 200}, "status", ["They let the caller in"], ["They turned the caller away"]),
    ({"status": "Resolved"}, "status", ["It is closed"], ["It is awaiting resolution"]),
    ({"status": "Queued"}, "status", ["It is waiting in the queue"], []),
    ({"status": "AUTH_NO_ERROR"}, "status", ["It had no error"], ["It ended in an error"]),
    ({"note": "Origin header not found"}, "note", ["It had no Origin header"], ["It included an Origin header"]),
    ({"note": "Body failed strict validation"}, "note", ["The body did not pass strict validation"], ["The body passed validation"]),
    ({"window": "5", "note": "45k rows"}, "window", ["It looks over a five-minute window at 45,000 rows"], []),
    ({"scheme": "http"}, "scheme", ["It travelled unencrypted"], ["It was encrypted in transit"]),
    ({"peer": "10.1.2.3"}, "peer", ["It is not routable on the internet"], ["It is publicly routable"]),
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
    ({"callerIp": "192.0.2.7"}, ["No caller identity is logged."], ["The caller's IP is not recorded.", "It may be fine, and there is no caller IP."]),
    ({"password": "x1"}, [], ["It tried without supplying a password."]),
    ({"md5": None, "sha256": "ab" * 32}, ["No MD5 is recorded."], ["No hash is recorded."]),
    # What is known by its form
    ({"line": 'op=login ipAddress="192.0.2.7"'}, [], ["It gives no source address."]),
    ({"dest": "192.0.2.7"}, ["It gives no source address."], ["It gives no IP address."]),
    ({"tags": ["x.T1059"]}, ["It names no CVE."], ["It maps to no MITRE technique."]),
    ({"action": "Blocked"}, [], ["The agent took no action against it."]),
    ({"action": "Logged"}, ["The agent took no action against it."], []),
    ({"sourceUser": "ana"}, ["The log does not say who approved it."], ["The log does not say who made the change."]),
    # What only looks like a denial of a field
    ({"delay": "00:00:00", "query": "-", "transferId": "t1"}, ["There was no delay.", "It had no query.", "Nothing was transferred."], []),
    ({"device": "pc7", "ip": "192.0.2.7"}, ["It had not seen this device before.", "There was no new device or IP."], ["There was no device."]),
    ({"resourceId": "r1", "expiry": "weekly"}, ["It changes no resource.", "They changed expiry from never to weekly."], []),
    ({"spare_key": {"id": "k1"}, "main_key": {"owner": "ana"}}, ["There is no owner for the spare key."], ["There is no owner for the main key."]),
    ({"dkim": "dkim=none reason=absent", "old": {"controls": ["mfa"]}}, ["It had no DKIM signature.", "The new policy has no controls."], ["The old policy had no controls."]),
    ({"processId": "7", "user": None}, ["It gives no process name.", "No user is named."], ["It gives no process ID."]),
    ({"job_scan_latest_rules_date": "2020-01-01", "metrics": [{"type": "darkWebHits", "value": 0}]}, ["No scan rules matched.", "It has no dark web hits."], []),
    # What is only unknown
    ({"user": "n/a"}, ["The alert names no user."], ["Nobody was logged on.", "No user account was involved."]),
    ({"verdict": None, "exposure": "UnknownExposure"}, ["It has no verdict."], ["It is not exposed."]),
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
    ["It ran on APP-GW02.", "It ran on DC07.", "It was forked from acme-labs/billing-api.", "It ran on LAPTOP-KIM.", "The user jsmith did it.", "It made a user named ghost.", "It ran on KIM-MAC.", "It reached PC456.", "It rang +1-202-555-0142."],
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


def test_citing_unknown_supports_only_not_knowing():
    record = {"site": "UNKNOWN"}
    assert codes(check(record, cite("site", "UNKNOWN", "The site was not determined"))) == []
    assert codes(check(record, cite("site", "UNKNOWN", "It was not in the office"))) == ["denial_unsupported"]


@pytest.mark.parametrize(
    ("held", "said", "found"),
    [
        ("SSH-2.0-libfoo2_1.10", "It used a libfoo2 client.", []),
        ("see [db7\\.example\\.org](x)", "The host is db7.example.org.", []),
        ("+1 (202) 555-0142", "It rang +1-202-555-0142.", []),
        ("Sync_GW-EU-01_f3", "It ran on GW-EU-01.", []),
        ("acme-org", "It covers acme-org/billing-api.", ["unknown_literal"]),
    ],
)
def test_identifiers_inside_others(held, said, found):
    assert codes(reason({"text": held}, said)) == found
