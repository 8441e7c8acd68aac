"""The narrow moments: a lease lost, a draft left behind, an answer from elsewhere during the call."""

import json

import pytest
import redis
from scripted_model import PROCEDURE, Raw, alert, answer, events_on

from claimledger.schemas import OutageError, Record, Response
from claimledger.streams.judge.answerer import Answerer
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.options import JudgeOptions
from claimledger.streams.judge.threads import StoppedError
from claimledger.streams.kafka import Sender

RECORD = Record(run_id="night", record_id="a", procedure_id="mail", payload=json.dumps(alert("a")))


@pytest.fixture
def judge(client, server):
    def judge(model=None, sent_at=0):
        model = model or Model(JudgeOptions(endpoint=server.url, model="scripted"))
        with Answerer(client.broker, model) as answerer:
            answerer.answer(PROCEDURE, RECORD, sent_at)

    return judge


def said(client):
    return [each.response for each in events_on(client.broker, "responses")]


def empty_redis(settings):
    with redis.Redis.from_url(settings.redis) as connection:
        assert connection.delete(*connection.keys(f"{settings.prefix}judge:*"))


def test_an_answer_that_comes_from_elsewhere_during_the_call_stands_alone(client, server, judge):
    def script(_):
        client.send(Response(run_id="night", record_id="a", response="theirs"))
        client.flush()
        return answer()

    server.script = script
    judge()
    assert said(client) == ["theirs"]


def test_a_judge_that_lost_its_lease_does_not_contradict_its_successor(settings, client, server, judge):
    def stalls(_):
        empty_redis(settings)
        server.script = lambda _: answer(1, "Violation")
        judge()
        return answer(1, "Benign")

    server.script = stalls
    judge()
    assert said(client) == [answer(1, "Violation")]


def test_redis_emptied_during_the_call_costs_nothing(settings, client, server, judge):
    server.script = lambda _: empty_redis(settings) or answer()
    judge()
    assert (said(client), len(server.requests)) == ([answer()], 1)


def test_an_answer_that_kafka_did_not_take_is_published_by_the_next_judge(client, server, judge, monkeypatch):
    model = Model(JudgeOptions(endpoint=server.url, model="scripted"))

    def down(*_):
        model.stop.set()
        raise OutageError("down")

    with monkeypatch.context() as patch, pytest.raises(StoppedError):
        patch.setattr(Sender, "send", down)
        judge(model)
    assert not said(client)
    judge()
    assert (said(client), len(server.requests)) == ([answer()], 1)


def test_a_record_dated_in_the_future_is_not_tried_for_ever(server, judge):
    server.script = lambda _: Raw(401)
    judge(sent_at=10**13)
    assert len(server.requests) == 1
