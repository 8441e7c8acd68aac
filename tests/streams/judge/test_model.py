import json
import threading
import time
from email.utils import formatdate

import pytest
from scripted_model import KEY, PROCEDURE, Raw, ScriptedModel, alert, answer, completion, in_turn

from claimledger.ops.local.ports import free_port
from claimledger.schemas import ClaimledgerError, Record
from claimledger.streams.judge.attempts import final_response
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.options import JudgeOptions
from claimledger.streams.judge.pace import Pace, backoff, retry_after
from claimledger.streams.judge.threads import StoppedError, each
from claimledger.validators.pairs import verify_pair

RECORD = Record(run_id="r", record_id="a", procedure_id="mail", payload=json.dumps(alert("a")))


def model_at(url, **changes):
    quick = {"api_key": KEY, "backoff_seconds": 0.001, "requests_per_minute": 10**6, "retries": 2}
    return Model(JudgeOptions(endpoint=url, model="scripted", **quick | changes))


def respond(*replies, record=RECORD, **changes):
    with ScriptedModel(in_turn(*replies)) as server:
        return final_response(model_at(server.url, **changes), PROCEDURE, record), server.requests


def test_the_request_and_the_response():
    response, [request] = respond(answer(), max_tokens=50, request='{"temperature": 0}')
    assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert request.prompt == PROCEDURE.prompt(RECORD.payload)
    assert request.body["response_format"]["json_schema"]["schema"] == PROCEDURE.answer_schema()
    assert (request.body["model"], request.body["max_tokens"], request.body["temperature"]) == ("scripted", 50, 0)
    assert (response.response, response.input_tokens, response.output_tokens) == (answer(), 120, 30)
    assert (response.procedure_digest, response.model, response.final) == (PROCEDURE.digest, "scripted", True)


@pytest.mark.parametrize(
    "fault",
    [Raw(429), Raw(500), Raw(502, "<html>"), Raw(503), Raw(408), Raw(0), Raw(200, "<html>"), Raw(200), Raw(200, "[1]")],
)
def test_a_passing_fault_is_retried_and_then_given_up(fault):
    response, requests = respond(fault, fault, answer())
    assert (response.response, response.attempt, len(requests)) == (answer(), 1, 3)
    response, requests = respond(fault)
    assert (response.response, response.final, len(requests)) == (None, True, 3)
    assert "last of 3 tries" in response.error


@pytest.mark.parametrize("status", [400, 401, 403, 404, 413, 307])
def test_a_lasting_fault_is_not_retried_and_never_shows_the_key(status, caplog):
    fault = Raw(status, json.dumps({"error": {"message": f"bad key {KEY}"}}), {"Location": "/elsewhere"})
    response, requests = respond(fault, structured="off")
    assert len(requests) == 1
    assert f"HTTP {status}" in response.error
    assert KEY not in response.error + caplog.text
    assert "bad key" not in caplog.text


def test_the_key_is_blotted_out_of_an_answer_but_a_placeholder_is_not():
    assert respond(f"it is {KEY}", attempts=1)[0].response == "it is ***"
    assert respond(answer(), api_key="cards")[0].response == answer()


def test_nothing_listening():
    response = final_response(model_at(f"http://user:hunter2hunter2@127.0.0.1:{free_port()}"), PROCEDURE, RECORD)
    assert "ConnectError" in response.error
    assert "hunter2" not in response.error


def test_a_silent_server_times_out():
    done = threading.Event()
    with ScriptedModel(lambda _: done.wait(60) and "late") as server:
        response = final_response(model_at(server.url, timeout_seconds=0.2, retries=1), PROCEDURE, RECORD)
        done.set()
    assert response.error == "no reply within 0.2 s on the last of 2 tries"


def test_a_dripping_reply_times_out():
    response, _ = respond(Raw(200, completion(answer()).body, drip=0.05), timeout_seconds=0.3, retries=0)
    assert response.error == "no reply within 0.3 s"


def test_a_huge_reply_is_an_error():
    response, requests = respond("x" * 1_000_000)
    assert (response.error, len(requests)) == ("a reply of over 900,000 bytes", 1)


def test_retry_after_holds_back_every_thread():
    with ScriptedModel(in_turn(Raw(429, headers={"Retry-After": "1"}), answer())) as server:
        model = model_at(server.url, retries=0)
        assert final_response(model, PROCEDURE, RECORD).error
        assert len(list(each(lambda _: final_response(model, PROCEDURE, RECORD), range(3), 3))) == 3
    assert min(request.at for request in server.requests[1:]) - server.requests[0].at >= 1


def test_retry_after_as_a_date_on_a_server_whose_clock_is_wrong():
    headers = {"Date": formatdate(1000, usegmt=True), "Retry-After": formatdate(1001, usegmt=True)}
    response, (first, second) = respond(Raw(503, headers=headers), answer())
    assert response.response == answer()
    assert second.at - first.at >= 1


def test_a_retry_after_beyond_patience_gives_up_at_once():
    response, requests = respond(Raw(429, headers={"Retry-After": "86400"}))
    assert len(requests) == 1
    assert "max_wait_seconds" in response.error


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("7", 7), ("0.5", 0.5), (formatdate(130, usegmt=True), 30), (formatdate(5, usegmt=True), 0)]
    + [(junk, None) for junk in ("", "soon", "-1", "nan")],
)
def test_reading_retry_after(value, seconds):
    assert retry_after({"retry-after": value}, now=100) == seconds


def test_the_pace_spaces_requests_and_saves_up_no_burst():
    pace = Pace(requests_per_minute=30)
    assert [pace.take_turn(now) for now in (0, 0.5, 2, 100, 100)] == [0, 1.5, 0, 0, 2]


def test_backoff_doubles_up_to_a_minute():
    for failures, least in [(1, 1), (2, 2), (4, 8), (100, 60)]:
        assert least <= backoff(1, failures) <= least * 1.25


def test_the_rate_applies_to_real_requests():
    with ScriptedModel() as server:
        model, began = model_at(server.url, requests_per_minute=600), time.monotonic()
        list(each(lambda _: final_response(model, PROCEDURE, RECORD), range(6), 6))
    assert max(request.at for request in server.requests) - began >= 0.5


def test_a_stop_during_backoff_is_no_error_to_publish():
    with ScriptedModel(lambda _: model.stop.set() or Raw(503)) as server:
        model = model_at(server.url)
        with pytest.raises(StoppedError):
            final_response(model, PROCEDURE, RECORD)


def test_a_server_without_structured_output_is_asked_for_it_once():
    with ScriptedModel(lambda request: Raw(400) if "response_format" in request.body else answer()) as server:
        model = model_at(server.url)
        assert [final_response(model, PROCEDURE, RECORD).response for _ in range(2)] == [answer()] * 2
        assert ["response_format" in request.body for request in server.requests] == [True, False, False]
        assert final_response(model_at(server.url, structured="on"), PROCEDURE, RECORD).error


def test_a_bad_request_for_another_reason_does_not_turn_structured_output_off():
    with ScriptedModel(in_turn(Raw(400), Raw(400), answer())) as server:
        model = model_at(server.url)
        assert [final_response(model, PROCEDURE, RECORD).error for _ in range(2)] == ["HTTP 400: scripted", None]
    assert "response_format" in server.requests[-1].body


@pytest.mark.parametrize(("reason", "code"), [("length", "truncated_response"), ("content_filter", "model_refused")])
def test_why_the_model_stopped_reaches_the_verifier(reason, code):
    response, _ = respond(completion(answer(), reason), attempts=1)
    assert [each.code for each in verify_pair(PROCEDURE, RECORD.payload, response).findings] == [code]


def test_a_cut_answer_goes_back_as_the_models_own_words():
    response, requests = respond(completion('{"verdict": "Ben', "length"), answer())
    assert response.attempt == 2
    assert requests[1].body["messages"][1] == {"role": "assistant", "content": '{"verdict": "Ben'}


def test_a_record_that_cannot_be_shown_is_not_paid_for():
    response, requests = respond(answer(), record=RECORD.model_copy(update={"payload": "B-70437"}))
    assert not requests
    assert "not valid JSON" in response.error
    assert "B-70437" not in response.error


@pytest.mark.parametrize(
    "endpoint", ["http://h.example/v1", "http://h.example/v1/", "http://h.example/v1/chat/completions"]
)
def test_the_endpoint_may_be_written_in_several_ways(endpoint):
    url, _ = JudgeOptions(endpoint=endpoint + "?api-version=1", model="m").require_model()
    assert str(url) == "http://h.example/v1/chat/completions?api-version=1"


def test_there_is_no_default_endpoint():
    with pytest.raises(ClaimledgerError, match="--endpoint"):
        Model(JudgeOptions(model="m"))
