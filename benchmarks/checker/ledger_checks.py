"""The ledger, against the topics. Pure."""

from collections import Counter
from collections.abc import Iterator

from checker.evidence import Evidence, Problem
from checker.report_checks import end_state


def once_in_the_ledger(evidence: Evidence) -> Iterator[Problem]:
    held, published = Counter(evidence.ledger_verdict_ids), {verdict.id for verdict in evidence.verdicts}
    yield from (Problem("verdict not in the ledger", each) for each in published - held.keys())
    yield from (Problem("verdict only in the ledger", each) for each in held.keys() - published)
    yield from (Problem("verdict twice in the ledger", each) for each, times in held.items() if times > 1)

    readable = evidence.sent.acknowledged - {("records", key) for key in evidence.sent.undecodable}
    yield from (Problem("input not in the ledger", " ".join(each)) for each in readable - evidence.ledger_inputs)
    unsent = evidence.ledger_inputs - evidence.sent.acknowledged
    yield from (Problem("input only in the ledger", " ".join(each)) for each in unsent)

    for run_id, run in evidence.runs.items():
        if (shown := evidence.ledger_runs.get(run_id)) != (expected := end_state(evidence, run)):
            yield Problem("wrong run in the ledger", f"{run_id}: {shown}, not {expected}")
