"""Each reconciliation state, and the windows, on real Kafka and Redis."""

import time

import pytest
from services import eventually, running
from turning import turning
from wire import ALERT, answer, codes

from claimledger.schemas import Run
from claimledger.streams import Client
from claimledger.streams.join.agent import Join
from claimledger.streams.reconcile.agent import Reconciler


def states(wire, run_id):
    return [each["state"] for each in sorted(wire.reports(run_id), key=lambda each: each["revision"])]


def test_in_flight_is_reported_each_window_until_complete(wire):
    run = wire.run(["a", "b"])
    wire.pair(run, "a")
    wire.report(run, state="in_flight", judged=1, gap=1, missing=[])
    eventually(lambda: states(wire, run).count("in_flight") >= 3)
    wire.pair(run, "b")
    wire.report(run, state="complete", judged=2, gap=0, final=False)
    revisions = [each["revision"] for each in wire.reports(run)]
    assert revisions == list(range(1, len(revisions) + 1))


def test_a_gap_names_each_id_and_an_extra_record_hides_nothing(wire):
    run = wire.run(["a", "never-sent", "unanswered"], deadline_seconds=2)
    wire.pair(run, "a")
    wire.pair(run, "extra")
    wire.record(run, "unanswered")
    missing = [{"record_id": "never-sent", "stage": "declared"}, {"record_id": "unanswered", "stage": "record"}]
    wire.report(run, state="gap", found=3, received=2, judged=1, gap=2, missing=missing, unexpected=["extra"])


def test_ids_may_come_over_several_events_and_a_lost_one_is_a_gap(wire):
    run = wire.run(["a"], found=2, deadline_seconds=1)
    wire.pair(run, "a")
    wire.pair(run, "b")
    assert "declared 1" in wire.report(run, state="gap", gap=1, unexpected=["b"])["detail"]
    wire.run(["b"], run_id=run, found=2)
    wire.report(run, state="complete", unexpected=[])


def test_a_run_with_only_a_count_is_compared_by_count(wire):
    run = wire.run([], found=2, record_ids=None, deadline_seconds=1)
    wire.pair(run, "a")
    wire.report(run, state="gap", by_count=True, judged=1, gap=1)
    wire.pair(run, "b")
    wire.report(run, state="complete", by_count=True)


def test_long_lists_are_cut_and_counts_are_not(wire):
    with Client(wire.settings) as client:
        run = Run(run_id="large", pipeline="large", found=0, deadline_seconds=1)
        client.declare(run, [f"record-{number:030}" for number in range(30_000)])
    report = wire.report("large", state="gap", gap=30_000, cut=True, detail=None)
    assert len(report["missing"]) == 1000


def test_quiet_and_failed(wire):
    wire.report(wire.run([]), state="quiet", found=0)
    wire.send("runs", run_id="broken", pipeline="nightly", error="the query timed out")
    wire.report("broken", state="failed", detail="the query timed out")


def test_an_exception_in_a_run_marks_it_failed(wire):
    def query():
        yield ALERT
        raise TimeoutError("the console did not answer")

    with pytest.raises(TimeoutError), Client(wire.settings) as client, client.run("nightly", "triage") as run:
        run.found(query())
    wire.report(run.id, state="failed", detail="TimeoutError: the console did not answer")


def test_run_events_that_contradict_each_other_reach_a_person(wire):
    run = wire.run(["a"])
    place = wire.send("runs", run_id=run, pipeline="nightly", found=2)
    assert codes(wire.finding_at(place)) == ["conflicting_event"]
    wire.report(run, found=2)


def test_silent_until_retired_with_windows_also_when_nothing_happens(wire):
    run = wire.run(["a"], pipeline="hourly", every_seconds=1)
    wire.pair(run, "a", response=answer(attempts=0))
    began = wire.report(run, state="complete")
    (silent,) = eventually(lambda: wire.events("reconciliation", kind="run", pipeline="hourly", state="silent"))
    assert silent["run_id"] is None

    def windows(**having):
        return wire.events("reconciliation", kind="window", pipeline="hourly", **having)

    totals = eventually(lambda: windows(window_start=began["window_start"], state="complete"))[-1]
    assert (totals["runs"], totals["found"], totals["judged"], totals["requires_investigation"]) == (1, 1, 1, 1)
    assert totals["window_start"] % 2000 == 0
    assert totals["window_end"] - totals["window_start"] == 2000
    eventually(lambda: len(windows(runs=0, state="silent")) >= 2)

    last = wire.report(wire.run([], pipeline="hourly", every_seconds=0), state="quiet")
    other = wire.run([], pipeline="witness")
    eventually(lambda: len(wire.events("reconciliation", kind="window", pipeline="witness")) >= 3)
    assert wire.reports(other)
    assert max(each["window_start"] for each in windows()) == last["window_start"]


def test_undeclared_waits_for_the_deadline_and_a_late_run_event_mends_it(own_wire):
    wire = own_wire(deadline_seconds=1)
    with running(wire.settings, "worker"):
        wire.pair("orphan", "a")
        report = wire.report("orphan", state="undeclared", pipeline=None, judged=1, unexpected=["a"])
        assert report["as_of"] >= report["deadline_at"]
        wire.run(["a"], run_id="orphan")
        wire.report("orphan", state="complete", pipeline="nightly")


def test_lag_is_not_loss(own_wire):
    wire = own_wire(deadline_seconds=1)
    run = wire.run(["a"])
    wire.pair(run, "a")
    with turning(wire, Reconciler):
        wire.report(run, state="lagging", received=1, judged=0)
        with turning(wire, Join):
            wire.report(run, state="complete")
    assert "gap" not in states(wire, run)
    assert [each["kind"] for each in wire.verdicts()] == ["answer"]


def test_after_the_horizon_a_run_is_final_and_what_comes_reopens_nothing(own_wire):
    wire = own_wire(deadline_seconds=1, horizon_seconds=3)
    with turning(wire, Reconciler), turning(wire, Join) as join:
        run = wire.run(["a"])
        wire.record(run, "a")
        final = wire.report(run, state="gap", final=True)
        late = wire.finding_at(wire.response(run, "a"))
        assert (codes(late), late["record_id"], late["supersedes"]) == (["late_event"], "a", [])
        wire.report(wire.run([]), state="quiet")
        time.sleep(0.5)
        assert wire.report(run) == final
        redis = join.agent.store.redis
        eventually(
            lambda: (
                not [
                    key for kind in ("pairs", "held", "ids") for key in redis.keys(f"{wire.settings.prefix}*:{kind}:*")
                ]
            )
        )
