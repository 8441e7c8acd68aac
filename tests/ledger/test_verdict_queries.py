import pytest
from ledger_events import flagged, outcome, published, record, response, verified

from claimledger.ledger import Ledger
from claimledger.ledger.filters import MoveFilter, VerdictFilter
from claimledger.ledger.prices import Prices
from claimledger.schemas import ClaimledgerError, Position, ProcedureEvent, Review
from claimledger.schemas.verdict import Finding
from claimledger.streams.clock import now


def ids(ledger: Ledger, **wanted):
    page = ledger.verdicts(VerdictFilter(**wanted))
    assert page.total == len(page.items)
    return sorted(row.verdict_id for row in page.items)


def test_the_queue_holds_each_standing_flag_once(ledger, store, topics):
    bad = Position(topic="records", partition=0, offset=0)
    worse = Position(topic="records", partition=0, offset=1)
    nameless = {"kind": "unreadable", "run_id": None, "record_id": None, "rank": 0}
    store(
        flagged("twice"),
        flagged("twice", judged_at=99),
        flagged("timeout", record_id="a", kind="timeout", rank=1),
        flagged("first", record_id="a", rank=2),
        verified("second", record_id="a", rank=3),
        flagged("late", record_id="a", rank=0),
        flagged("other-run", record_id="a", run_id="other", rank=1),
        flagged("named", rank=0),
        verified("namer", supersedes=["named"]),
        flagged("stillborn", superseded_by="not-here-yet"),
        flagged("held", held_until=now() + 600_000),
        flagged("released", held_until=now() - 1),
        flagged("reviewed"),
        outcome("reviewed", "bo"),
        flagged("refused"),
        outcome("refused", "bo", status="refused"),
        flagged("resent", event_position=bad, **nameless),
        flagged("resent-badly", event_position=worse, **nameless),
    )
    topics.send_bytes("records", b"still broken", replaces=str(worse))
    store(record("fixed"), replaces=str(bad))

    queue = ["late", "other-run", "refused", "released", "resent-badly", "twice"]
    assert ids(ledger, scope="queue") == queue
    assert ledger.queue_length() == len(queue)
    assert ids(ledger) == sorted([*queue, "held", "namer", "reviewed", "second"])
    details = {each: ledger.verdict(each) for each in ids(ledger, scope="all")}
    assert [each for each, detail in details.items() if detail.in_queue] == queue
    assert {each: detail.superseded_by for each, detail in details.items() if detail.superseded_by} == {
        "timeout": "second",
        "first": "second",
        "named": "namer",
        "stillborn": "not-here-yet",
    }
    assert details["resent"].resent_at == "records:0:1"
    assert details["twice"].event.judged_at == 0
    assert {row.verdict_id for row in details["first"].others} == {"timeout", "second", "late"}
    assert details["resent"].others == []

    ledger.clock = lambda: now() + 700_000
    assert "held" in ids(ledger, scope="queue")


def test_filters_search_and_paging(ledger, store):
    awkward = "O'Brien\\ {x:String} %s \t\n\0 é"
    null = Finding(code="null_field", field="to[2].name", message="Null.")
    store(*(flagged(f"v{n:02}", site="north") for n in range(12)))
    between = now() + 1
    store(
        flagged("odd", "unknown_field", "to[0].name", site=awkward, subject="Straße", notes=[null], rejudges="old"),
        verified("fine", procedure_version="2", facts=['user = "Kim@example.com"'], notes=[null]),
    )

    assert ids(ledger, site=awkward) == ids(ledger, search=awkward) == ids(ledger, rejudged=True) == ["odd"]
    assert ids(ledger, search="STRASSE unknown_field") == ids(ledger, subject="Straße") == ["odd"]
    assert ids(ledger, search="kim@") == ids(ledger, version="2") == ids(ledger, status="verified") == ["fine"]
    assert ids(ledger, search="%") == ["odd"]
    assert ids(ledger, search="' OR 1=1 --") == []
    assert ids(ledger, code="null_field", field="to[].name") == ["fine", "odd"]
    assert ids(ledger, code="unknown_field", field="files") == []
    assert ids(ledger, since=between - 1, site="north", until=1) == []
    assert ids(ledger, since=ledger.verdict("odd").position.timestamp, rejudged=True) == ["odd"]
    assert ledger.choices().sites == [awkward, "north"]
    assert [(g.level, g.code, g.field, g.verdicts) for g in ledger.flags()] == [
        ("finding", "value_mismatch", "files", 12),
        ("note", "null_field", "to[].name", 2),
        ("finding", "unknown_field", "to[].name", 1),
    ]
    assert ledger.finding_totals() == {"value_mismatch": 12, "unknown_field": 1}

    for order in ("newest", "oldest", "sample"):
        whole = [row.verdict_id for row in ledger.each_row(VerdictFilter(order=order))]
        assert len(set(whole)) == 14
        by_offset = ledger.verdicts(VerdictFilter(order=order, offset=5, limit=4))
        by_cursor = ledger.verdicts(VerdictFilter(order=order, after=whole[4], limit=4))
        assert [row.verdict_id for row in by_offset.items] == [row.verdict_id for row in by_cursor.items] == whole[5:9]
        assert (by_offset.total, by_cursor.total) == (14, 9)
    assert ledger.verdicts(VerdictFilter(offset=100)).total == 14
    times = [row.at for row in ledger.verdicts().items]
    assert times == sorted(times, reverse=True)


def test_an_export_reads_every_page(ledger, store, monkeypatch):
    monkeypatch.setattr("claimledger.ledger.queries.verdicts._IDS_AT_ONCE", 4)
    store(*(verified(f"v{n}") for n in range(9)), outcome("v3", "bo"))
    assert sorted(each.event.verdict_id for each in ledger.each_verdict(VerdictFilter())) == [f"v{n}" for n in range(9)]
    (reviewed,) = ledger.each_verdict(VerdictFilter(reviewed=True))
    assert [review.reviewer for review in reviewed.reviews] == ["bo"]


def test_one_verdict_has_its_view_procedure_reviews_and_calls(ledger, store):
    ledger.prices = Prices.model_validate({"small": {"input": 2, "output": 10}})
    place = Position(topic="records", partition=0, offset=0)
    store(
        published(),
        published("2", more="withheld: [secret, user]"),
        record("a"),
        response("a", model="small", input_tokens=1000, output_tokens=100),
        response("a", model="small", input_tokens=1000, output_tokens=100),
        response("a", attempt=2, model="small", input_tokens=2000, output_tokens=200),
        response("b", model="unpriced", input_tokens=5),
        verified("v", record_id="a", record_position=place),
        verified("stricter", record_id="a", record_position=place, procedure_version="2"),
        *(Review(verdict_id="v", reviewer=name, decision="agree") for name in ("cy", "bo", "bo")),
        outcome("v", "bo", 2, decision="override", verdict="Violation"),
        outcome("v", "bo", 1),
    )
    detail = ledger.verdict("v")
    assert detail.view == {"user": '"kim@example.com"', "files": "3"}
    assert ledger.verdict("stricter").view is None
    assert detail.allowed_verdicts == ["Benign", "Violation"]
    assert "Judge it." in detail.procedure_text
    assert [review.decision for review in detail.reviews] == ["override"]
    assert [review.decision for review in detail.review_history] == ["agree", "override"]
    assert detail.awaited_reviewers == ["cy"]
    assert [call.cost for call in detail.calls] == [0.003, 0.006]
    assert ledger.verdict("no such") is None

    unpriced, small = ledger.costs()
    assert (small.version, small.assessments, small.calls, small.input_tokens) == ("1", 1, 2, 3000)
    assert small.cost == small.cost_per_assessment == 0.009
    assert (unpriced.procedure_id, unpriced.cost, unpriced.input_tokens) == (None, None, 5)
    assert ledger.costs("triage") == [small]
    assert ledger.costs(since=now() + 1000) == []


def test_rates_keep_authors_and_versions_apart(ledger, store):
    flag = {"verdict_status": "requires_investigation", "site": "north"}
    store(
        published(),
        published("2"),
        ProcedureEvent(action="disabled", procedure_id="triage", version="2", by="bo"),
        verified("a"),
        *(outcome(f"v{n}", "bo", site="north") for n in range(8)),
        outcome("v0", "bo", site="north"),
        outcome("v1", "bo", 5, decision="override", verdict="Violation", site="north"),
        outcome("v2", "bo", 5, decision="override", verdict="Violation", status="refused"),
        outcome("v3", "ann", by_author=True, site="north"),
        outcome("f1", "bo", flag_correct=True, **flag),
        outcome("f2", "bo", decision="override", verdict="Violation", **flag),
        outcome("timeout", "bo", decision="override", model_verdict=None, flag_correct=False, **flag),
    )
    first, second = ledger.procedures("triage")
    others, authors = first.agreement.others, first.agreement.authors
    assert (others.count, others.n, authors.count, authors.n) == (8, 10, 1, 1)
    assert (others.low, others.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (second.agreement.others.n, second.agreement.others.rate) == (0, None)
    assert (first.in_force, first.verified, second.in_force, second.standing) == (True, 1, False, "disabled")
    assert [(step.action, step.by) for step in second.history] == [("published", "ann"), ("disabled", "bo")]
    (north,) = ledger.precision()
    assert (north.site, north.confirmed.others.count, north.confirmed.others.n) == ("north", 7, 8)
    assert (north.rejected.others.count, north.rejected.others.n, north.rejected.authors.n) == (1, 2, 0)


def test_moves_compare_the_same_alerts(ledger, store):
    new = {"run_id": "again", "procedure_version": "2"}
    violation = {"verdict": "Violation", "model_verdict": "Violation"}
    store(
        *(record(name) for name in "abcd"),
        *(record(name, **new) for name in "abc"),
        record("d", payload='{"another": "alert"}', **new),
        *(verified(f"old-{name}", record_id=name) for name in "abcd"),
        flagged("retried", record_id="a", rank=1, **new),
        verified("new-a", record_id="a", **new),
        verified("new-b", record_id="b", **new, **violation),
        flagged("new-c", record_id="c", **new),
        verified("new-d", record_id="d", **new, **violation),
    )
    moves = ledger.moves(MoveFilter(procedure_id="triage", old_version="1", new_version="2"))
    assert [(m.old.verdict_id, m.new.verdict_id) for m in moves.items] == [("old-b", "new-b"), ("old-c", "new-c")]
    assert (moves.total, moves.compared, len(moves.matrix)) == (2, 3, 3)
    between_runs = ledger.moves(MoveFilter(old_run="run", new_run="again", limit=1))
    assert (between_runs.total, between_runs.compared, len(between_runs.items)) == (3, 4, 1)
    with pytest.raises(ClaimledgerError, match="old_run"):
        ledger.moves(MoveFilter(old_run="run"))
