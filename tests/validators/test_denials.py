import pytest
from answers import check, cite, codes, notes, reason

CONTRADICTED, UNSUPPORTED = ["denial_contradicted"], ["denial_unsupported"]
VENDOR = "subjects:\n  vendor: {words: [company, competitor], fields: [vendors], raw: {field: answer, patterns: ['https?://']}}\n"


@pytest.mark.parametrize(
    "sentence",
    [
        *("There were no attachments.", "No attachment was included.", "It was sent without attachments."),
        *("It didn't have any attachments.", "It didn’t contain an attachment.", "It lacks attachments."),
        *(
            "It had neither links nor attachments.",
            "There are no links, images or attachments.",
            "Attachments are absent.",
        ),
        *("It had zero attachments.", "No attachments were recorded.", "There is no sign of any attachments."),
        *("It never had attachments.", "NO ATTACHMENTS", "Attachments: none.", "It is fine (no attachments)."),
        *(
            "It had no links and no attachments.",
            "The attachments were not present.",
            "It came with no attachments at all.",
        ),
        *("Nothing was attached.", "It is free of attachments.", "There aren't any attachments in the message."),
        *("No known attachments.", "The attachments list is empty.", "Not a single attachment was found."),
        *("It is attachment-free.", "The absence of attachments supports this."),
    ],
)
def test_ways_to_deny(sentence):
    assert codes(reason({"attachments": ["a.pdf"]}, sentence)) == CONTRADICTED
    assert codes(reason({"attachments": []}, sentence)) == []
    assert codes(check({"attachments": ["a.pdf"], "k": 1}, cite("k", 1, sentence))) == CONTRADICTED


@pytest.mark.parametrize(
    ("record", "sentence", "expected"),
    [
        ({"hasAttachments": True}, "There were no attachments.", CONTRADICTED),
        ({"attachment_count": 2}, "There were no attachments.", CONTRADICTED),
        ({"mail": '{"attachments": [1]}'}, "There were no attachments.", CONTRADICTED),
        ({"hasAttachments": False, "attachments": ["a"]}, "There were no attachments.", CONTRADICTED),
        ({"mails": [{"attachments": []}, {"attachments": ["a"]}]}, "There were no attachments.", CONTRADICTED),
        ({"AnyExternalRecipient": True}, "There were no external recipients.", CONTRADICTED),
        ({"external": {"recipients": ["a"]}}, "There were no external recipients.", CONTRADICTED),
        ({"externalRecipients": ["a"]}, "There were no recipients.", CONTRADICTED),
        ({"policies": ["a"]}, "No policy matched.", CONTRADICTED),
        ({"mfaUsed": True}, "The user logged in without MFA.", CONTRADICTED),
        ({"mfaUsed": True}, "MFA was not used.", CONTRADICTED),
        ({"quarantined": True}, "The message was not quarantined.", CONTRADICTED),
        ({"P": [{"Name": "ForwardTo", "Value": "a"}]}, "There is no forwarding.", CONTRADICTED),
        ({"permissions": ["VPN_CREDENTIALS"]}, "It has no permission over VPN credentials.", CONTRADICTED),
        ({"ip": "192.0.2.1"}, "The IP address is unknown.", CONTRADICTED),
        ({"attachments": None}, "There were no attachments.", UNSUPPORTED),
        ({"AnyExternalRecipient": None}, "It was not sent to any external recipients.", UNSUPPORTED),
        ({"types": [{"name": "Credit Card Number"}]}, "No credit card numbers were found.", CONTRADICTED),
        ({"attachments": "Unknown"}, "There were no attachments.", UNSUPPORTED),
        ({"attachments": "N/A"}, "There were no attachments.", UNSUPPORTED),
        ({"encrypted": None}, "The disk was not encrypted.", UNSUPPORTED),
        ({"lastLoginTime": None}, "The user has never signed in.", UNSUPPORTED),
        ({"attachments": None}, "No attachments were recorded.", []),
        ({"attachments": None}, "The record does not list any attachments.", []),
        ({"attachments": None}, "It is unknown whether there were attachments.", []),
        ({"attachments": None}, "It is not known if there were attachments.", []),
        *[({"attachments": nothing}, "There were no attachments.", []) for nothing in (False, 0, "", {}, "none", "0")],
        ({"recipients": ["a"]}, "There were no external recipients.", []),
        ({"recipients": ["a"], "externalRecipients": []}, "There were no external recipients.", []),
        ({"logins": 3}, "There were no failed logins.", []),
        ({"files": ["a"]}, "No files were deleted.", []),
        ({"files": ["a"]}, "There were no unsigned files.", []),
        ({"files": ["a"]}, "There were no other files.", []),
        ({"files": ["a"]}, "There were no more than two files.", []),
        ({"attachmentPolicy": "strict", "maxAttachments": 5}, "There were no attachments.", []),
        ({"attachments": ["a"]}, "Check that no attachments were included.", []),
        ({"attachments": ["a"]}, "If there were no attachments, it would be fine.", []),
        ({"attachments": ["a"], "links": []}, "There were no links, but there were attachments.", []),
        ({"attachments": ["a"], "links": []}, "It had no links and one attachment.", []),
        ({"attachments": ["a"]}, "It had not only attachments but text.", []),
        ({"attachments": ["a"], "subject": "no attachments"}, 'The subject is "no attachments".', []),
        ({"mfa": {"used": False, "provider": "x"}}, "There was no MFA.", []),
        ({"old": {"methods": ["sms"]}, "new": {"methods": []}}, "It now has no methods.", []),
        ({"violations": 1}, "The verdict is No violation.", []),
    ],
)
def test_matched_to_field_names(record, sentence, expected):
    assert codes(reason(record, sentence)) == expected


@pytest.mark.parametrize(
    ("record", "claim", "expected"),
    [
        ({"external": None}, cite("external", None, "There were no external recipients"), []),
        ({"target": "N/A"}, cite("target", "N/A", "There was no target"), []),
        ({"target": "unknown"}, cite("target", "unknown", "There was no target"), UNSUPPORTED),
        ({"a": {"errors": 0}, "b": {"errors": 2}}, cite("a.errors", 0, "There were no errors"), []),
        ({"status": "notApplied"}, cite("status", "notApplied", "No policy was applied"), []),
        ({"steps": [{"error": ""}, {"error": "x"}]}, cite("steps[0].error", "", "No errors in any step"), CONTRADICTED),
        ({"tags": [], "attachments": [1]}, cite("tags", [], "There were no attachments"), CONTRADICTED),
        ({"tags": [], "attachments": [1]}, cite("tags", [], "It had no tags and no attachments"), CONTRADICTED),
        (
            {"files": [{"signed": False}, {"signed": True}]},
            cite("files.signed", False, "No file was signed"),
            CONTRADICTED,
        ),
        (
            {"files": [{"signed": False}, {"signed": True}]},
            cite("files[0].signed", False, "The first was not signed"),
            [],
        ),
    ],
)
def test_a_claims_own_citation_comes_first(record, claim, expected):
    verdict = check(record, claim)
    assert codes(verdict) == expected
    assert ("null_field" in notes(verdict)) == (claim["value"] in (None, "N/A"))


@pytest.mark.parametrize(
    ("record", "mode", "expected"),
    [
        ({"vendors": [], "answer": "Use caching."}, "strict", []),
        ({"vendors": ["Contoso"], "answer": "Use it."}, "checked", CONTRADICTED),
        ({"vendors": [], "answer": "See HTTPS://example.com"}, "checked", CONTRADICTED),
        ({"vendors": None, "answer": "See https://example.com"}, "checked", CONTRADICTED),
        ({"vendors": None, "answer": "Use caching."}, "checked", UNSUPPORTED),
        ({"answer": "Use caching."}, "checked", UNSUPPORTED),
        ({"vendors": []}, "checked", UNSUPPORTED),
        ({"vendors": [], "answer": None}, "checked", UNSUPPORTED),
        ({"vendors": [], "answer": "Use caching."}, "forbidden", ["denial_forbidden"]),
    ],
)
def test_subjects(record, mode, expected):
    keys = f"{VENDOR}denials: {mode}"
    for sentence in ("No vendor was named.", "It did not mention any companies.", "No competitors were recommended."):
        assert codes(reason(record, sentence, keys)) == expected
    for absent in ("vendor", "Companies", "vendors"):
        assert codes(check(record, {"claim": "No vendor was named", "absent": absent}, keys=keys)) == expected
    if record.get("vendors") == []:
        assert codes(check(record, cite("vendors", [], "No vendor was named"), keys=keys)) == expected


def test_a_subject_is_the_whole_noun_phrase():
    assert codes(reason({"vendors": ["Contoso"], "answer": "a"}, "There is no vendor risk.", VENDOR)) == []


def test_strict():
    assert codes(reason({"vendors": []}, "No vendor was named.", "subjects: {vendor: {fields: [vendors]}}")) == []
    keys = "denials: strict\nsubjects: {vendor: {fields: [vendors]}}"
    assert codes(reason({"vendors": []}, "No vendor was named.", keys)) == UNSUPPORTED
    assert codes(check({"vendors": []}, cite("vendors", [], "No vendor was named"), keys=keys)) == UNSUPPORTED
    assert codes(reason({}, "There is no sign of intent.", keys)) == UNSUPPORTED
    assert codes(check({"mfa": False}, cite("mfa", False, "There was no MFA"), keys=keys)) == []
    assert codes(check({"Simulation": True}, cite("Simulation", True, "It was not enforcing"), keys=keys)) == []


def test_forbidden():
    keys = "denials: forbidden"
    assert codes(check({"tags": []}, cite("tags", [], "It has no tags"), keys=keys)) == ["denial_forbidden"]
    assert codes(check({"tags": []}, cite("tags", [], "The tags are empty"), keys=keys)) == []
    assert codes(reason({}, "So this is no violation.", keys)) == []


@pytest.mark.parametrize(
    ("record", "absent", "expected"),
    [
        ({"a": {"Tags": []}}, "tags", []),
        ({"ExternalRecipients": 0}, "external recipient", []),
        ({"f": [{"v": ""}, {"v": "x"}]}, "f[*].v", CONTRADICTED),
        ({"a": {"tags": []}, "b": {"tags": [1]}}, "tags", CONTRADICTED),
        ({"hasTags": True}, "tags", CONTRADICTED),
        ({"tags": None}, "tags", UNSUPPORTED),
        ({"f": [{"v": ""}, {"v": None}]}, "f.v", UNSUPPORTED),
        ({"tags": []}, "approval", UNSUPPORTED),
    ],
)
@pytest.mark.parametrize("keys", ["", "prose: none"])
def test_declared(record, absent, expected, keys):
    verdict = check(record, {"absent": absent}, keys=keys)
    assert (codes(verdict), len(verdict.facts)) == (expected, 0 if expected else 1)


def test_a_true_declared_denial_does_not_cover_a_false_sentence():
    claim = {"claim": "There were no attachments", "absent": "tags"}
    assert codes(check({"tags": [], "attachments": [1]}, claim)) == CONTRADICTED


def test_cut_items_are_listed_but_not_handed_back():
    (finding,) = reason(
        {"vendors": ["", "Contoso"], "answer": "a"}, "No vendor was named.", f"{VENDOR}max_items: 1"
    ).findings
    assert "Contoso" in finding.message and finding.withheld
