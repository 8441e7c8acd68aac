"""Each of the checker's findings, made by spoiling one thing in a faultless run."""

import subprocess
import sys
from pathlib import Path

import checker
import pytest
from checker.evidence import Commit, Evidence, Half, Pair, Report, Run, Sent, Verdict
from checker.outcome import problems

FLAGGED = "requires-investigation"


def faultless():
    """The deadline is 1000. `good` verifies, `bad` does not, `late` is answered after its timeout, `lost` never."""

    def pair(offset, answered_at, accepted=True):
        response = answered_at and Half("responses", 0, offset, answered_at)
        return Pair(Half("records", 0, offset, 100), response, accepted=accepted)

    pairs = {"r/good": pair(0, 200), "r/bad": pair(1, 200, False), "r/late": pair(2, 3000), "r/lost": pair(3, None)}
    acknowledged = {("runs", "r")} | {(half.topic, key) for key, each in pairs.items() for half in each.halves}
    return Evidence(
        deadline=1000,
        sent=Sent(acknowledged, set(), set()),
        runs={"r": Run(50, set(pairs))},
        pairs=pairs,
        verdicts=[
            Verdict("verified", 300, "good", "r/good", "answer"),
            Verdict(FLAGGED, 300, "bad", "r/bad", "answer", ("value_mismatch",)),
            Verdict(FLAGGED, 1200, "late timeout", "r/late", "timeout"),
            Verdict(FLAGGED, 1200, "lost", "r/lost", "timeout"),
            Verdict("verified", 3100, "late", "r/late", "answer", supersedes=("late timeout",)),
            Verdict("verified", 5000, "good", "r/good", "answer"),
        ],
        reports=[
            Report(1300, "r", 1, "gap", 2, 1, 2, frozenset({"r/late", "r/lost"})),
            Report(3200, "r", 2, "gap", 3, 2, 1, frozenset({"r/lost"})),
        ],
        commits=[
            Commit(150, {("records", 0): 4}),
            Commit(400, {("records", 0): 4, ("responses", 0): 2}),
            Commit(3150, {("records", 0): 4, ("responses", 0): 3}),
        ],
        ledger_verdict_ids=["good", "bad", "late timeout", "lost", "late"],
        ledger_runs={"r": ("gap", 3)},
        ledger_inputs=set(acknowledged),
    )


def change(rows, index, **changes):
    rows[index] = rows[index]._replace(**changes)


SPOILED = [
    ("acknowledged, and not on its topic", lambda run: run.sent.acknowledged.add(("responses", "r/lost"))),
    ("lost", lambda run: run.verdicts.pop(1)),
    ("lost", lambda run: run.sent.undecodable.add("r/lost")),
    ("timeout not reported", lambda run: run.verdicts.pop(3)),
    ("verified, though verify rejects it", lambda run: change(run.verdicts, 1, topic="verified")),
    ("verified, though verify rejects it", lambda run: change(run.verdicts, 0, key="aborted/1")),
    ("flagged, though verify accepts it", lambda run: change(run.verdicts, 0, topic=FLAGGED)),
    ("wrong event blamed", lambda run: change(run.verdicts, 1, codes=("checker_error",))),
    ("verdict without a cause", lambda run: change(run.verdicts, 1, kind="conflict")),
    ("verdict without a cause", lambda run: change(run.verdicts, 1, key=None, kind="unreadable")),
    ("false timeout", lambda run: change(run.verdicts, 2, key="r/good")),
    ("false timeout", lambda run: change(run.verdicts, 3, at=1099)),
    ("redelivered under another id", lambda run: change(run.verdicts, 5, id="other")),
    ("one id for two verdicts", lambda run: change(run.verdicts, 1, id="good")),
    ("timeout not superseded", lambda run: change(run.verdicts, 4, supersedes=())),
    ("committed before its verdict", lambda run: change(run.commits, 1, at=299)),
    ("false gap", lambda run: change(run.reports, 0, at=1049)),
    ("false gap", lambda run: change(run.reports, 0, gap=3)),
    ("false gap", lambda run: change(run.reports, 0, missing=frozenset({"r/good"}))),
    ("false alarm", lambda run: change(run.reports, 0, state="undeclared")),
    ("false alarm", lambda run: change(run.reports, 0, state="failed")),
    ("counted before it was judged", lambda run: change(run.reports, 0, judged=3)),
    ("counted before it was judged", lambda run: change(run.reports, 0, state="complete")),
    ("report without a run", lambda run: change(run.reports, 0, run_id="aborted")),
    ("wrong last report", lambda run: change(run.reports, 0, revision=3)),
    ("wrong last report", lambda run: run.reports.clear()),
    ("verdict not in the ledger", lambda run: run.ledger_verdict_ids.pop()),
    ("verdict only in the ledger", lambda run: run.ledger_verdict_ids.append("other")),
    ("verdict twice in the ledger", lambda run: run.ledger_verdict_ids.append("good")),
    ("input not in the ledger", lambda run: run.ledger_inputs.discard(("records", "r/good"))),
    ("input only in the ledger", lambda run: run.ledger_inputs.add(("records", "aborted/1"))),
    ("wrong run in the ledger", lambda run: run.ledger_runs.update(r=("complete", 4))),
]


def test_a_faultless_run_has_no_problem():
    assert problems(faultless()) == []


@pytest.mark.parametrize(("kind", "spoil"), SPOILED, ids=[kind for kind, _ in SPOILED])
def test_it_finds(kind, spoil):
    run = faultless()
    spoil(run)
    assert kind in {problem.kind for problem in problems(run)}


def test_it_loads_no_code_of_the_agents_or_the_ledger():
    program = "import sys, checker.outcome, checker.from_topics, checker.from_ledger; print(*sys.modules)"
    folder = Path(checker.__file__).parents[1]
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True).split()
    assert "claimledger.validators" in loaded
    assert not {"claimledger.streams", "claimledger.ledger", "claimledger.schemas.codec"} & set(loaded)
