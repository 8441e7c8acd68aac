"""Reviews, on real Kafka and Redis."""

import json

import pytest
from services import eventually, running
from wire import answer

from claimledger.schemas import Position, Review
from claimledger.streams import Client
from claimledger.streams.join.pair import RECORD, Pair, Ref


def judged(wire, **response):
    run = wire.run(["a"])
    wire.pair(run, "a", **response)
    return wire.verdict(run_id=run)


def outcome(wire, place):
    return eventually(lambda: wire.events("review-outcomes", review_id=place))[0]


def test_a_review_is_bound_to_the_version_that_made_the_verdict(wire):
    wire.procedure("reviewed", 1)
    run = wire.run(["a"])
    wire.record(run, "a", procedure_id="reviewed", site="north")
    wire.response(run, "a")
    verdict_id = wire.verdict(run_id=run)["verdict_id"]
    wire.procedure("reviewed", 2)
    by_author = outcome(wire, wire.send("reviews", verdict_id=verdict_id, reviewer="Ana@example.com", decision="agree"))
    assert (by_author["status"], by_author["verdict"], by_author["by_author"]) == ("accepted", "Benign", True)
    assert (by_author["procedure_version"], by_author["site"]) == ("1", "north")
    assert by_author["reviewed_at"] == by_author["review_position"]["timestamp"]
    review = {"reviewer": "bo", "decision": "override", "verdict": " malicious", "reviewed_at": "1970-01-01T00:00:01Z"}
    other = outcome(wire, wire.send("reviews", verdict_id=verdict_id, **review))
    assert (other["verdict"], other["by_author"], other["reviewed_at"]) == ("Malicious", False, 1000)


@pytest.mark.parametrize(
    ("response", "review", "reason"),
    [
        (answer(), {"decision": "override", "verdict": "Fine"}, "off the vocabulary"),
        (answer(), {"decision": "override"}, "off the vocabulary"),
        (answer(), {"decision": "maybe"}, "agree or override"),
        (answer(), {"decision": "agree", "verdict": "Malicious"}, "another verdict"),
        (answer(verdict="Fine"), {"decision": "agree"}, "off the vocabulary"),
        ("no JSON here", {"decision": "agree"}, "no verdict to agree with"),
    ],
)
def test_a_review_is_refused_with_the_reason(wire, response, review, reason):
    verdict_id = judged(wire, response=response)["verdict_id"]
    refused = outcome(wire, wire.send("reviews", verdict_id=verdict_id, reviewer="bo", **review))
    assert refused["status"] == "refused"
    assert reason in refused["reason"]


def test_a_review_may_come_before_its_verdict(wire):
    run = wire.run(["a"])
    wire.pair(run, "b")
    twin, pair = wire.verdict(run_id=run), Pair(run, "a")
    pair.take(RECORD, Ref(twin["record_digest"], 0, 0, 0))
    pair.take(1, Ref(twin["response_digest"], 0, 0, 0))
    place = wire.send("reviews", verdict_id=pair.judge()[0].verdict_id, reviewer="bo", decision="agree")
    outcome(wire, wire.send("reviews", verdict_id=twin["verdict_id"], reviewer="bo", decision="agree"))
    assert not wire.events("review-outcomes", review_id=place)
    wire.pair(run, "a")
    assert outcome(wire, place)["record_id"] == "a"


def test_a_wrong_position_only_costs_a_search(wire):
    first, second = judged(wire), judged(wire, response=answer(verdict="Malicious"))
    with Client(wire.settings) as client:
        for number, at in enumerate(
            [Position(topic="verified", partition=0, offset=0), Position.parse("verified:9:9")]
        ):
            fields = {"reviewer": "bo", "decision": "agree", "review_id": f"hinted-{number}", "verdict_position": at}
            client.send(Review(verdict_id=second["verdict_id"], **fields))
    assert (
        {outcome(wire, f"hinted-{number}")["run_id"] for number in range(2)} == {second["run_id"]} != {first["run_id"]}
    )


def test_long_after_the_horizon_a_review_finds_its_verdict_and_an_unknown_one_is_refused(own_wire):
    wire = own_wire(deadline_seconds=1, horizon_seconds=2, partitions=1)
    with running(wire.settings, "worker"):
        old = judged(wire)
        for number in range(2000):
            wire._producer.produce(
                wire.settings.prefix + "verified", json.dumps(old | {"verdict_id": str(number), "rank": 0})
            )
        wire.report(old["run_id"], final=True)
        unknown = wire.send("reviews", verdict_id="no-such-verdict", reviewer="bo", decision="agree")
        known = wire.send("reviews", verdict_id=old["verdict_id"], reviewer="bo", decision="agree")
        assert outcome(wire, known)["status"] == "accepted"
        assert "No verdict with this id" in outcome(wire, unknown)["reason"]
