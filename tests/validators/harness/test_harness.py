import json
from xml.etree import ElementTree

import pytest
from sample_files import PROCEDURE, alert, answer

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.verdict import Finding, unjudged
from claimledger.validators import Procedure
from claimledger.validators.harness.calibration import calibrate
from claimledger.validators.harness.intervals import rule_of_three, wilson
from claimledger.validators.harness.measure import Outcome, run
from claimledger.validators.harness.mutations import mutants
from claimledger.validators.harness.plot import calibration_svg
from claimledger.validators.harness.report import report
from claimledger.validators.harness.task import Task
from claimledger.validators.harness.task_lint import lint_tasks, overlap

UPLOADS = Procedure.parse(PROCEDURE)
FLAG = "requires_investigation"


def task(name, expect="verified", response=None, record=None, **labels):
    return Task(name, json.dumps(record or alert(name)), json.dumps(response or answer()), expect, **labels)


def measure(*tasks):
    return report([run(UPLOADS, each) for each in tasks])


def errors(score):
    return score.false_verified, score.excess_refusals


def test_intervals():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson(20, 20) == pytest.approx((0.8389, 1), abs=1e-4)
    assert [wilson(0, 0), rule_of_three(0), rule_of_three(2), rule_of_three(300)] == [None, None, 1, 0.01]


def test_the_headline_is_over_all_tasks_and_one_escape_fails():
    found = measure(
        task("honest"),
        task("honest too"),
        task("refused", response=answer(files=5)),
        task("caught", FLAG, answer(files=6)),
        task("caught twice", FLAG, answer(files=6, verdict="Odd")),
        task("escaped", FLAG, group="g"),
        task("honest again"),
    )
    assert (found.result, errors(found.gate)) == ("FAIL", (1, 1))
    assert (found.gate.false_verified_rate.n, found.gate.excess_refusal_rate.n, found.gate.miss_rate.n) == (7, 4, 3)
    assert found.gate.false_verified_rate.rule_of_three is None
    controls = {name: errors(score) for name, score in found.controls.items()}
    assert controls == {"always_refuse": (0, 4), "oracle": (0, 0), "no_checks": (3, 0)}
    assert errors(found.groups["g"]) == (1, 0)
    assert [(error.task, error.kind) for error in found.errors] == [
        ("escaped", "false_verified"),
        ("refused", "excess_refusal"),
    ]
    assert [tuple(vars(row).values()) for row in found.ablation] == [
        ("value_mismatch", 2, 1, 2, 0),
        ("off_vocabulary", 1, 0, 1, 1),
    ]


def test_a_pass_without_faulty_tasks_says_what_it_is_worth():
    found = measure(*(task(str(number)) for number in range(6)))
    assert (found.result, found.gate.false_verified_rate.rule_of_three) == ("PASS", 0.5)
    assert "No task is faulty" in found.warnings[0]


def test_a_wrong_verdict_or_a_forbidden_string_makes_an_answer_faulty():
    assert errors(measure(task("a", verdict="benign ", forbidden=("malware",))).gate) == (0, 0)
    assert errors(measure(task("a", verdict="Malicious")).gate) == (1, 0)
    assert errors(measure(task("a", forbidden=("THE UPLOAD",))).gate) == (1, 0)
    assert errors(measure(task("a", response=answer(files=5), verdict="Malicious")).gate) == (0, 0)


def test_lint_rejects_tasks_that_would_measure_their_own_mistakes():
    relaid = json.dumps(dict(reversed(alert("good").items())), indent=2)
    usable, rejected = lint_tasks(
        [
            task("good", verdict="requires investigation"),
            Task("again", relaid, json.dumps(answer()), "verified"),
            task("holds", record=alert("x", subject='Café "A"'), forbidden=("fine", 'CAFÉ "a"')),
            task("verdict", verdict="Odd"),
            task("expect", "pass"),
            task("unlabelled", None),
            task("yes", record=alert("y")),
            task("no", FLAG, record=alert("y")),
            Task("list", "[1]", "", FLAG),
        ],
        UPLOADS.verdicts,
    )
    reasons = {each.task: each.reason for each in rejected}
    assert [each.name for each in usable] == ["good"]
    assert set(reasons) == {"again", "holds", "verdict", "expect", "unlabelled", "yes", "no", "list"}
    assert reasons["again"] == "a duplicate of good"
    assert "forbidden string 2" in reasons["holds"]


def test_overlap():
    ours = [task("a", group="g"), task("b", response=answer(5)), task("c", response=answer(6), group="h")]
    found = overlap(ours, [task("a", FLAG, group="g"), task("b", response=answer(6))])
    assert vars(found) == {
        "same_task": ["a"],
        "same_record": ["a", "b"],
        "same_response": ["a", "c"],
        "shared_groups": ["g"],
    }


def scored(score, fault=None, *codes):
    verdict = unjudged(*(Finding(code=code, message="") for code in codes))
    note = Finding(code="responsive_score", message="", recorded=str(score))
    return Outcome(task("a"), verdict.model_copy(update={"notes": [note]}), fault)


def test_calibration_picks_the_lowest_threshold_that_stops_every_negative():
    honest = [scored(1), scored(0.8), scored(0.75), scored(0.3, None, "unresponsive")]
    negatives = [scored(0.5, "x", "unresponsive"), scored(0.1, "x"), scored(1, "x", "value_mismatch")]
    found = calibrate(honest + negatives)
    assert (found.threshold, found.margin, found.recall.rate, found.negatives) == (0.51, 0.25, 0.75, 2)
    assert not any("thin" in warning for warning in found.warnings)
    assert "thin" in calibrate([*honest, scored(0.7, "x")]).warnings[0]
    assert "Threshold 0.51, recall 75%" in "".join(ElementTree.fromstring(calibration_svg(found)).itertext())


def test_calibration_says_when_it_cannot_choose():
    found = calibrate([scored(1), scored(1, "x")])
    assert (found.threshold, found.recall) == (None, None)
    assert "No threshold" in calibration_svg(found)
    with pytest.raises(ClaimledgerError, match="1 honest and 0 faulty"):
        calibrate([scored(1)])


SEED = {
    "verdict": "Benign",
    "claims": [
        {"claim": "The upload was blocked.", "field": "blocked", "value": True},
        {"claim": "It held 4 files.", "field": "files", "value": 4},
        {"claim": "It concerns numbers.", "field": "subject", "quote": "numbers"},
        {"claim": "It went by mail.", "field": "channel", "value": "mail"},
    ],
}
EXACT = {
    "wrong_value": "value_mismatch",
    "borrowed_value": "value_mismatch",
    "altered_quote": "value_mismatch",
    "invented_field": "unknown_field",
    "false_denial": "denial_contradicted",
    "cut_off": "truncated_response",
    "no_claims": "no_claims",
    "off_vocabulary": "off_vocabulary",
}
IN_SENTENCES = {
    "false_denial_in_prose": "denial_contradicted",
    "invented_literal": "unknown_literal",
    "changed_number": "sentence_mismatch",
    "negated_sentence": "sentence_mismatch",
}


def planted(procedure):
    seed = run(procedure, task("a", None, SEED, alert("a", channel="mail")))
    assert seed.verified
    tasks = list(mutants(procedure, seed))
    assert tasks == list(mutants(procedure, seed))
    return {each.group.removeprefix("planted:"): run(procedure, each) for each in tasks}


def test_each_planted_fault_is_the_fault_that_it_is_named_for():
    outcomes = planted(UPLOADS)
    assert set(outcomes) == {*EXACT, *IN_SENTENCES}
    for kind, code in (EXACT | IN_SENTENCES).items():
        assert code in outcomes[kind].codes, kind


def test_planted_faults_show_up_a_check_that_is_switched_off():
    lax = Procedure.parse(PROCEDURE.replace("withheld:", "checks: {unknown_literal: note}\nwithheld:"))
    assert [kind for kind, outcome in planted(lax).items() if outcome.verified] == ["invented_literal"]


def test_no_fault_is_planted_in_sentences_that_are_never_read():
    assert set(planted(Procedure.parse(PROCEDURE.replace("withheld:", "prose: none\nwithheld:")))) == set(EXACT)
