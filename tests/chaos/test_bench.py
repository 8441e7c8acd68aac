"""That the benchmark compares like with like. No test here is timed."""

import json

import pytest
from rig.avro import VERDICT
from rig.stack import own_stack
from rig.topics import VERDICT_TOPICS
from rig.workload import PROCEDURE_FILE, FromFiles, Generated, number_of, record_id
from speed.backlog import Backlog
from speed.latency import measure_latency

from claimledger.validators import Procedure, verify


@pytest.fixture(scope="module")
def stack():
    with own_stack() as running:
        yield running


def verdicts(topics):
    """Less the time of judging, and when the run began, which only the worker knows."""
    events = [VERDICT.decode(message.value()) for message in topics.read(*VERDICT_TOPICS)]
    return {event["record_id"]: event | {"judged_at": 0, "run_began_at": None} for event in events}


def test_the_three_programs_publish_the_same_verdicts(stack):
    backlog = Backlog(stack, Generated(1), 200)
    readings = [backlog.rival("floor"), backlog.rival("faust"), backlog.workers(), backlog.ledger()]
    backlog.check_agreement()
    floor, faust, worker = map(verdicts, backlog.outputs.values())
    assert len(worker) == 200
    assert floor == faust == worker
    assert all(reading.cpu > 0 for reading in readings)


def test_latency_counts_every_pair_after_the_warm_up(stack):
    latency = measure_latency(stack, Generated(1), rate=50, seconds=1)
    assert latency.pairs == 50
    assert 0 < latency.p50 <= latency.p99 <= latency.longest


def test_generated_pairs_differ_and_only_the_planted_mistakes_are_flagged():
    pairs = [Generated(1).pair(number) for number in range(300)]
    assert len({pair.payload for pair in pairs}) == len({pair.response for pair in pairs}) == 300
    assert pairs[7] == Generated(1).pair(7) != Generated(2).pair(7)
    procedure = Procedure.load(PROCEDURE_FILE)
    flagged = [verdict for pair in pairs if (verdict := verify(procedure, *pair)).findings]
    assert 15 < len(flagged) < 45
    assert all("value_mismatch" in {finding.code for finding in verdict.findings} for verdict in flagged)


def test_a_record_id_gives_its_number_back():
    assert number_of(record_id(1_234_567)) == 1_234_567


def test_files_are_paired_by_line(tmp_path):
    alerts, answers = tmp_path / "alerts.jsonl", tmp_path / "answers.jsonl"
    alerts.write_text('{"a": 1}\n{"a": 2}\n')
    answers.write_text('{"verdict": "Benign"}\n{"response": {"verdict": "Malicious"}}\n')
    pairs = [FromFiles(alerts, answers).pair(number) for number in (2, 3)]
    assert [(pair.payload, json.loads(pair.response)["verdict"]) for pair in pairs] == [
        ('{"a": 1}', "Benign"),
        ('{"a": 2}', "Malicious"),
    ]
    answers.write_text("{}\n")
    with pytest.raises(ValueError, match="has 2 lines"):
        FromFiles(alerts, answers)
