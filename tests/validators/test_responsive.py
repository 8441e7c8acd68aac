import pytest

from claimledger.validators import Procedure, verify
from claimledger.validators.question import coverage
from claimledger.validators.responsive import recorded_score

QUESTION = "What is the idle timeout in Gatehouse 4.2?"
RIGHT = "In Gatehouse 4.2 the idle timeout is 15 minutes"
NEIGHBOURS = [
    "In Gatehouse 4.1 the idle timeout is 30 minutes",
    "In Gatehouse 4.20 the idle timeout is 30 minutes",
    "In Gatehouse 4.2 the connect timeout is 5 seconds",
    "Gatehouse 4.2 is free",
    "In Tidewall 4.2 the idle timeout is one hour",
]
RECORD = {"Question": QUESTION, "Text": ". ".join([RIGHT, *NEIGHBOURS])}


def judged(*claims, record=RECORD, more=""):
    front_matter = f"id: p\nversion: 1\nauthor: a\nverdicts: [Answered]\nresponsive: {{question: Question}}\n{more}"
    return verify(Procedure.parse(f"---\n{front_matter}\n---\nGo."), record, {"verdict": "Answered", "claims": claims})


def codes(verdict):
    return [finding.code for finding in verdict.findings]


def test_the_answer_to_this_question_passes_with_its_score():
    verdict = judged({"field": "Text", "quote": RIGHT})
    assert (verdict.status, recorded_score(verdict)) == ("verified", 1)


@pytest.mark.parametrize("quote", NEIGHBOURS)
def test_a_true_quote_that_answers_a_neighbouring_question_fails(quote):
    verdict = judged({"field": "Text", "quote": quote})
    assert codes(verdict) == ["unresponsive"]
    assert recorded_score(verdict) < 0.6


def test_neither_the_question_nor_the_models_sentence_is_evidence():
    neighbour = {"claim": "This is the idle timeout in Gatehouse 4.2", "field": "Text", "quote": NEIGHBOURS[0]}
    verdict = judged(neighbour, {"field": "Question", "value": QUESTION})
    assert "unresponsive" in codes(verdict)
    assert "does not mention: 4.2." in verdict.findings[-1].message


def test_several_citations_and_their_field_names_cover_a_question_together():
    record = {"Question": QUESTION, "product": "Gatehouse", "release": "v4.2.1", "idleTimeout": 900}
    verdict = judged(*({"field": key, "value": record[key]} for key in list(record)[1:]), record=record)
    assert recorded_score(verdict) == 1


def test_a_record_without_a_question_is_not_scored():
    verdict = judged({"field": "Text", "value": "x"}, record={"Text": "x", "Question": None})
    assert (verdict.status, recorded_score(verdict)) == ("verified", None)


def test_a_withheld_question_is_not_quoted():
    verdict = judged({"field": "Text", "quote": "is free"}, more="withheld: [Question]")
    assert [(finding.code, finding.withheld) for finding in verdict.findings] == [("unresponsive", True)]
    assert "Gatehouse" not in verdict.findings[0].message


@pytest.mark.parametrize(
    ("question", "evidence"),
    [
        ("How often are signing keys rotated?", "Rotation of each signing key is monthly"),
        ("What's the max size for 1,000 users?", "The maximum size is 2 GB with 1000 users"),
        ("Is it?", "Yes"),
    ],
)
def test_other_forms_of_a_word_count(question, evidence):
    assert coverage(question, [evidence]).score == 1
