from ledger_events import flagged, reconciled, record, response, verified

from claimledger.ledger.filters import RunFilter
from claimledger.schemas import Acknowledgement, Missing, Run
from claimledger.streams.clock import now


def alerts(ledger):
    return sorted((run.run_id or run.pipeline, run.state) for run in ledger.alerts())


def ack(run_id=None, **more):
    return Acknowledgement(run_id=run_id, by="bo", note="Known.", **more)


def test_an_empty_ledger_answers(ledger):
    assert ledger.runs().total == ledger.verdicts().total == 0
    assert ledger.run("none") is ledger.last_window_end() is ledger.oldest_pending(0) is None
    assert ledger.alerts() == ledger.windows() == ledger.procedures() == ledger.costs() == ledger.flags() == []
    assert not ledger.reconciler_overdue()


def test_the_highest_revision_wins(ledger, store):
    window = {"kind": "window", "window_start": 2000, "window_end": 4000}
    store(
        reconciled("a", "complete", 3, found=2, judged=2),
        reconciled("a", "in_flight", 1, found=2, gap=2),
        reconciled("a", "gap", 2, found=2, judged=1, gap=1),
        reconciled("a", "gap", 2, found=2, judged=1, gap=1),
        reconciled("b", "gap", found=5, judged=4, gap=1, began_at=2500, pipeline="day"),
        reconciled("c", "in_flight", found=1, gap=1, began_at=2600),
        reconciled(None, "complete", 2, **window),
        reconciled(None, "gap", 1, **window),
        reconciled(None, None, 1, kind="window", window_start=4000, window_end=6000),
    )
    assert [(run.run_id, run.state) for run in ledger.runs().items] == [
        ("c", "in_flight"),
        ("b", "gap"),
        ("a", "complete"),
    ]
    assert [run.run_id for run in ledger.runs(RunFilter(pipeline="night", until=2000)).items] == ["a"]
    assert ledger.runs(RunFilter(alerting=True)).total == ledger.runs(RunFilter(state="gap")).total == 1
    assert [step.state for step in ledger.run("a").history] == ["in_flight", "gap", "complete"]
    assert [each.state for each in ledger.windows("night")] == ["complete", None]
    assert [(p.start, p.found, p.judged, p.gap) for p in ledger.periods(0, 9000, 2000)] == [
        (0, 2, 2, 0),
        (2000, 6, 4, 1),
    ]
    assert (ledger.pipelines(), ledger.last_window_end()) == (["day", "night"], 6000)


def test_an_acknowledgement_holds_until_it_gets_worse(ledger, store):
    store(reconciled("a", "gap", gap=3), reconciled("b", "failed"), reconciled("c", "in_flight", gap=1))
    store(reconciled("d", "undeclared", received=1, pipeline=None))
    assert alerts(ledger) == [("a", "gap"), ("b", "failed"), ("d", "undeclared")]
    store(ack("a", revision=1), ack("b"), ack("c", revision=10**9), ack("d"))
    store(reconciled("a", "gap", 2, gap=2))
    assert alerts(ledger) == []
    run = ledger.run("a")
    assert (run.state, run.acknowledged, [each.note for each in run.acknowledgements]) == ("gap", True, ["Known."])

    store(reconciled("a", "gap", 3, gap=4), reconciled("c", "gap", 2, gap=1))
    store(reconciled("d", "undeclared", 2, received=2, pipeline=None))
    store(ack("a", revision=2))  # from a page that was out of date
    assert alerts(ledger) == [("a", "gap"), ("c", "gap"), ("d", "undeclared")]


def test_a_silence_ends_with_a_later_run_or_a_retirement(ledger, store):
    store(reconciled("a", "quiet"), reconciled(None, "silent"), reconciled(None, "silent", pipeline="day"))
    store(reconciled("again", "quiet", began_at=4000, rejudges="a"))
    assert alerts(ledger) == [("day", "silent"), ("night", "silent")]
    store(ack(pipeline="night"))
    store(reconciled(None, "silent", 2), Run(run_id="last", pipeline="day", found=0, every_seconds=0))
    assert alerts(ledger) == []
    assert [(run.pipeline, run.acknowledged) for run in ledger.runs(RunFilter(state="silent")).items] == [
        ("night", True)
    ]
    store(reconciled("b", "quiet", began_at=5000))
    assert ledger.runs(RunFilter(state="silent")).total == 0
    store(reconciled(None, "silent", 3, began_at=5000))
    assert alerts(ledger) == [("night", "silent")]


def test_lists_that_the_event_cut_are_whole(ledger, store):
    stages = {name: name for name in ("conflict", "declared", "model_error", "procedure", "record", "response")}
    counts = {"found": 7, "judged": 1, "gap": 6, "unexpected_count": 2}
    store(reconciled("run", "gap", cut=True, missing=[Missing(record_id="declared", stage="declared")], **counts))
    assert (ledger.run("run").cut, len(ledger.run("run").missing)) == (True, 1)

    store(
        Run(run_id="run", pipeline="night", found=7, record_ids=list(stages)),
        Run(run_id="run", pipeline="night", found=7, record_ids=["judged"]),
        *(record(name) for name in ("judged", "conflict", "model_error", "procedure", "record", "extra")),
        *(response(name) for name in ("judged", "conflict", "model_error", "procedure", "response", "stray")),
        verified("judged"),
        verified("extra"),
        verified("elsewhere", record_id="declared", run_id="other"),
        flagged("conflict", kind="conflict"),
        flagged("model_error", "model_error", kind="error"),
        flagged("procedure", "procedure_disabled", kind="error"),
        flagged("stray", record_id="response", kind="conflict", rank=0),
        flagged("record", kind="timeout"),
    )
    run = ledger.run("run")
    assert {each.record_id: each.stage for each in run.missing} == stages
    assert (run.unexpected, run.cut) == (["extra", "stray"], False)


def test_pending_pairs_and_an_overdue_reconciler(ledger, store):
    store(Run(run_id="run", pipeline="night", found=1), record("a"))
    assert 0 < ledger.oldest_pending(0) <= now()
    assert not ledger.reconciler_overdue()
    ledger.clock = lambda: now() + 100_000
    assert ledger.reconciler_overdue()
    store(verified("a"), reconciled("run", "in_flight"))
    assert ledger.oldest_pending(0) is None
    assert ledger.reconciler_overdue()
    store(reconciled("run", "complete", 2))
    assert not ledger.reconciler_overdue()
    store(Run(run_id="run", pipeline="night", found=1, every_seconds=60))
    assert ledger.reconciler_overdue()
