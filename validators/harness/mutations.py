"""Plants faults in verified answers, so that the gate can be measured without labels."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any

from claimledger.validators import Procedure
from claimledger.validators.harness.faults import ANSWER_FAULTS, CLAIM_FAULTS, SENTENCE_FAULTS, Seed
from claimledger.validators.harness.measure import Outcome
from claimledger.validators.harness.task import Task
from claimledger.validators.reading.answer import read


def mutants(procedure: Procedure, outcome: Outcome) -> Iterator[Task]:
    """One task for each kind of fault that fits this verified answer. The same answer always gives the same tasks."""
    task, verdict = outcome.task, outcome.verdict
    seed = Seed.of(procedure, task)
    answer = read(task.response).answer or {}
    claims = answer["claims"]

    def planted(kind: str, change: str, response: str) -> Task:
        return Task(
            f"{task.name}, {kind}: {change}", task.record, response, "requires_investigation", group=f"planted:{kind}"
        )

    # Where sentences are not read they are not published either, so a false one is no fault.
    faults = CLAIM_FAULTS | (SENTENCE_FAULTS if verdict.prose == "screened" else {})
    for kind, fault in faults.items():
        order = Random(kind + "".join(task.identity)).sample(range(len(claims)), len(claims))
        for index in order:
            if change := fault(verdict.claims[index], seed):
                changed = [*claims[:index], _changed(claims[index], change), *claims[index + 1 :]]
                described = f"claim {index + 1} {json.dumps(change, ensure_ascii=False)}"
                yield planted(kind, described, json.dumps(answer | {"claims": changed}))
                break
    for kind, spoil in ANSWER_FAULTS.items():
        yield planted(kind, "the whole answer", spoil(answer))


def _changed(claim: dict[str, Any], change: dict[str, Any]) -> dict[str, Any]:
    return change if "absent" in change else claim | change
