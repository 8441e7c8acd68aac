import pytest
from answers import check, cite, codes, notes

RECORD = {
    "site": "a",
    "sessions": [{"id": n, "visitor": f"v{n // 2}", "event": "click", "errors": []} for n in range(8)],
}
KEYS = "evidence: {items: sessions, id: id, floor: 3, reach_by: visitor}\nseverity: {high: 4, low: 1, medium: 3}\n"


def clicks(*items):
    return [cite("event", "click", item=item) for item in items]


@pytest.mark.parametrize(
    ("items", "claimed", "given"),
    [
        ((0, 2, 4, 6), "HIGH", "high"),
        ((0, 2, 4), "high", "medium"),
        ((0, 1, 2, 3), "high", "low"),
        ((0, 2, 4), "low", "low"),
    ],
)
def test_severity_is_lowered_to_the_reach(items, claimed, given):
    verdict = check(RECORD, *clicks(*items), keys=KEYS, severity=claimed)
    assert (codes(verdict), verdict.severity) == ([], given)
    assert notes(verdict) == ([] if given == claimed.lower() else ["severity_clamped"])


def test_without_reach_by_each_item_counts():
    assert (
        check(RECORD, *clicks(0, 1, 2, 3), keys=KEYS.replace(", reach_by: visitor", ""), severity="high").severity
        == "high"
    )


def test_severity_needs_a_scale_and_must_be_on_it():
    assert check(RECORD, cite("site", "a"), severity="dire").severity is None
    assert check(RECORD, cite("site", "a"), keys="severity: [low, high]", severity="high").severity == "high"
    assert codes(check(RECORD, *clicks(0, 1, 2), keys=KEYS, severity="dire")) == ["off_vocabulary"]


@pytest.mark.parametrize(
    ("third", "expected"),
    [
        (cite("event", "click", item="2"), []),
        (cite("sessions[2].event", "click"), []),
        (cite("sessions[2].event", "click", item=2), []),
        ({"absent": "errors", "item": 2}, []),
        (cite("event", "click", item="1"), ["below_evidence_floor"]),
        (cite("sessions[1].event", "click"), ["below_evidence_floor"]),
        (cite("sessions[*].event", "click"), ["below_evidence_floor"]),
        ({"absent": "errors"}, ["below_evidence_floor"]),
        (cite("sessions[3].event", "click", item=2), ["below_evidence_floor", "unknown_field"]),
        (cite("site", "a", item=2), ["below_evidence_floor", "unknown_field"]),
        (cite("event", "click", item=9), ["below_evidence_floor", "unknown_evidence"]),
        ({"absent": "errors", "item": 9}, ["below_evidence_floor", "unknown_evidence"]),
    ],
)
def test_the_floor_counts_distinct_items(third, expected):
    assert codes(check(RECORD, *clicks(0, 1), third, keys=KEYS)) == expected


def test_an_item_that_was_cut_is_no_evidence():
    assert "withheld_field" in codes(check(RECORD, *clicks(0, 1, 5), keys=KEYS + "max_items: 4"))


def test_a_withheld_owner_still_counts():
    verdict = check(RECORD, *clicks(0, 2, 4), keys=KEYS + "withheld: ['sessions[*].visitor']", severity="high")
    assert verdict.severity == "medium" and verdict.notes[0].withheld


def test_a_sentence_about_one_item_is_not_judged_by_another():
    record = {"sessions": [{"id": n, "errors": n, "bot": bool(n)} for n in range(3)]}
    claims = [cite("errors", 0, "It had no errors", item=0), cite("errors", 2, "It had 2 errors", item=2)]
    assert codes(check(record, *claims, cite("bot", True, "It is a bot", item=1), keys=KEYS)) == []
