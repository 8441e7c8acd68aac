import json

import pytest

from claimledger.ops.files.records import RecordLine, read_records
from claimledger.ops.files.responses import ResponseLine, read_responses
from claimledger.schemas.errors import ClaimledgerError


@pytest.fixture
def file(tmp_path):
    def write(*lines):
        (tmp_path / "f").write_text("\n".join(lines), "utf-8")
        return tmp_path / "f"

    return write


def test_an_envelope_keeps_its_payload_as_written(file):
    path = file('{"record_id": 12345678901234567890, "payload": {"a": 1.10, "a": 2}, "site": "eu", "url": null}')
    assert list(read_records(path)) == [RecordLine(1, "12345678901234567890", '{"a": 1.10, "a": 2}', site="eu")]


def test_an_alert_with_a_payload_of_its_own_keeps_its_other_fields(file):
    alert = '{"RecordId": 5, "Payload": "x", "Computer": "db-1"}'
    assert list(read_records(file(alert))) == [RecordLine(1, "5", alert)]


def test_envelopes_in_a_table(file):
    (record,) = read_records(file("Record ID,Payload", '007,"{""a"": 1}"'))
    assert (record.record_id, record.payload) == ("007", '{"a": 1}')
    (response,) = read_responses(file("record_id;response;attempt;final;input_tokens", "007;text;2;FALSE;"))
    assert response == ResponseLine(2, "007", "text", attempt=2, final=False)


@pytest.mark.parametrize("path", ["a.b.c[0].ID", "$.a.b.c.0.id", "/a/b.c/0/id", 'a["b.c"][0].id'])
def test_id_field_is_a_path(file, path):
    (record,) = read_records(file('{"id": "outer", "a": {"b.c": [{"id": "007"}]}}'), path)
    assert record.record_id == "007"


def test_the_default_id_does_not_depend_on_order_or_layout(file):
    alerts = [{"Id": "a-1", "payload": {}}, {"record_id": "a-2", "id": "x"}, {"id": {"time": 1}}, {"user": "bo"}]
    ids = [record.record_id for record in read_records(file(*map(json.dumps, alerts)))]
    assert ids[:2] == ["a-1", "a-2"]
    assert len(set(ids)) == 4
    assert [record.record_id for record in read_records(file(json.dumps(alerts[::-1], indent=2)))] == ids[::-1]


def test_a_record_without_a_usable_id_is_a_bad_line(file):
    lines = list(read_records(file('{"k": "1"}', '{"j": 1}', '{"k": null}', '{"k": true}', '{"k": "\\ud83d"}'), "k"))
    assert [line.record_id for line in lines] == ["1", None, None, None, None]
    assert lines[1].cause == "no field k to take the id from"


def test_an_id_field_that_no_record_has_stops_the_command(file):
    with pytest.raises(ClaimledgerError, match=r"'Id'.*AlertId"):
        list(read_records(file('{"AlertId": "1"}'), "Id"))


def test_an_envelope_without_a_payload_keeps_its_id(file):
    lines = read_records(file('{"record_id": "a", "payload": null}', '{"record_id": "b"}'))
    assert [(line.code, line.record_id) for line in lines] == [("unreadable_event", "a"), ("unreadable_event", "b")]


def test_a_response_is_text_an_object_an_error_or_a_batch_line(file):
    batch = '{"custom_id": "d", "response": {"status_code": 200}}'
    lines = read_responses(
        file(
            '{"record_id": "a", "response": "plain \\"text\\" \\ud83d"}',
            '{"record_id": "b", "response": {"verdict": "x", "verdict": "y"}, "error": {}}',
            '{"record_id": "c", "error": "429", "model": "m"}',
            batch,
        )
    )
    assert list(lines) == [
        ResponseLine(1, "a", 'plain "text" \\ud83d'),
        ResponseLine(2, "b", '{"verdict": "x", "verdict": "y"}'),
        ResponseLine(3, "c", None, error="429", model="m"),
        ResponseLine(4, "d", batch),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"response": "x"}', "no record_id"),
        ('{"record_id": "a"}', "neither a response nor an error"),
        ('{"record_id": "a", "response": "x", "response": "y"}', "response is given twice"),
        ('{"record_id": "a", "record_id": "b", "response": "x"}', "record_id is given twice"),
        ('{"record_id": {"a": 1}, "response": "x"}', "cannot be an id"),
        ('{"record_id": "a", "response": "x", "attempt": 0}', "attempt is not between"),
        ('{"record_id": "a", "response": "x", "input_tokens": "many"}', "not a whole number"),
    ],
)
def test_a_bad_response_line_names_its_cause(file, line, cause):
    (bad,) = read_responses(file(line))
    assert cause in bad.cause
