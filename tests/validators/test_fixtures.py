import json

import pytest
from scripted_model import alert, answer, procedure_text

from claimledger.schemas import Response
from claimledger.validators import Procedure, fixtures

FIXTURES = [
    {"name": "plain", "record": alert("a"), "verdict": "benign"},
    {"name": "unclear", "record": alert("b"), "verdict": "Requires investigation"},
]
PROCEDURE = Procedure.parse(procedure_text(more=f"fixtures: {json.dumps(FIXTURES)}"))
PLAIN, UNCLEAR = PROCEDURE.fixtures


def mark(fixture, **response):
    return fixtures.mark(PROCEDURE, fixture, Response(run_id="r", record_id="a", **response))


@pytest.mark.parametrize(
    ("fixture", "response", "outcome"),
    [
        (PLAIN, {"response": answer()}, "passed"),
        (PLAIN, {"response": answer(1, "Violation")}, "failed"),
        (PLAIN, {"response": answer(7)}, "failed"),
        (PLAIN, {"error": "HTTP 503"}, "could_not_run"),
        (PLAIN, {"response": '{"error": {"message": "overloaded"}}'}, "could_not_run"),
        (UNCLEAR, {"response": answer(1, "Requires investigation")}, "passed"),
        (UNCLEAR, {"response": answer()}, "failed"),
        (UNCLEAR, {"error": "HTTP 503"}, "could_not_run"),
        (UNCLEAR, {"response": answer(), "procedure_digest": "other"}, "could_not_run"),
    ],
)
def test_marks(fixture, response, outcome):
    assert mark(fixture, **response).outcome == outcome


def test_the_result_is_bound_to_the_digest_and_an_outage_hides_no_failure():
    outage = mark(UNCLEAR, error="HTTP 503")
    event = fixtures.tested(PROCEDURE, [mark(PLAIN, response=answer()), outage], "m", "ana")
    assert (event.outcome, event.digest, event.model) == ("could_not_run", PROCEDURE.digest, "m")
    event = fixtures.tested(PROCEDURE, [mark(PLAIN, response=answer(7)), outage], "m", "ana")
    assert (event.outcome, event.note) == ("failed", "0 of 2 fixtures passed. Failed: plain. Could not run: unclear.")


def test_some_fixtures_do_not_stand_for_all():
    with pytest.raises(ValueError, match="each fixture"):
        fixtures.tested(PROCEDURE, [mark(PLAIN, response=answer())], "m", "ana")
