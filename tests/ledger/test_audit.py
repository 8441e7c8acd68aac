from ledger_events import ANSWER, PAYLOAD, flagged, procedure, published, record, response

from claimledger.ledger.audit import audit
from claimledger.ledger.filters import VerdictFilter
from claimledger.schemas import VerdictEvent
from claimledger.validators import VERSION, verify

WRONG = ANSWER.replace("3", "4")


def judged(topics, name, answer=ANSWER, judged_answer=None, **changes):
    """Sends a pair, and returns the verdict that `judged_answer` gets."""
    pair = record(name), response(name, response=answer)
    fields = {
        "record_position": topics.next_position("records"),
        "response_position": topics.next_position("responses"),
        "record_digest": pair[0].digest(),
        "response_digest": pair[1].digest(),
        "procedure_digest": procedure().digest,
    }
    topics.send(*pair)
    verdict = verify(procedure(), PAYLOAD, judged_answer or answer)
    names = {"run_id": "run", "record_id": name, "procedure_id": "triage", "procedure_version": "1"}
    return VerdictEvent(
        **dict(verdict), verdict_id=name, kind="answer", verifier_version=VERSION, **names | fields | changes
    )


def test_it_lists_each_difference_and_no_other(ledger, store, topics):
    store(
        published(),
        judged(topics, "expired"),
        judged(topics, "sound"),
        judged(topics, "flagged", WRONG),
        judged(topics, "wrongly-verified", WRONG, judged_answer=ANSWER),
        judged(topics, "other-record", record_digest="0" * 32),
        judged(topics, "other-text", procedure_digest="0" * 64),
        judged(topics, "no-inputs", record_position=None),
        judged(topics, "edited"),
        flagged("timeout", "no_response", kind="timeout"),
    )
    topics.expire("records", before=1)
    ledger.database.run(
        'ALTER TABLE verdicts UPDATE event = replace(event, \'"site":null\', \'"site":"moved"\')'
        " WHERE verdict_id = 'edited' SETTINGS mutations_sync = 1"
    )

    results = list(audit(ledger.each_verdict(VerdictFilter(scope="all")), topics.broker))
    found = {each.verdict_id: [d.what for d in each.differences] for each in results if each.differences}
    assert {"status", "verdict", "findings"} <= set(found.pop("wrongly-verified"))
    assert found == {
        "other-record": ["record_digest"],
        "other-text": ["procedure_digest"],
        "no-inputs": ["inputs"],
        "edited": ["site, against its topic"],
    }
    assert {each.verdict_id: each.depth for each in results if each.depth != "verified_again"} == {
        "expired": "expired",
        "timeout": "digests_only",
        "no-inputs": "digests_only",
    }
