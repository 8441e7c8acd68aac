import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger.schemas import Record, Response, Review, Run
from claimledger.schemas.codec import Codec
from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.topics import INPUT_TOPICS

seeded = settings(derandomize=True, deadline=None, max_examples=300)
codec = Codec()
RECORD = Record(run_id="r", record_id="1", procedure_id="p", payload='{"a": 1}')

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["topic", "partition", "offset"]), inner)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize(
    "content", ['{"n": 9007199254740993, "f": 1.10, "n": 2}', "[ NaN ]", "123456789012345678901234567890"]
)
def test_opaque_content_keeps_its_exact_text(content):
    event = codec.decode(
        "responses", f'\ufeff {{"run_id": 7, "record_id": 1.10, "response": {content}, "error": null}}'.encode()
    )
    assert event == Response(run_id="7", record_id="1.10", response=content)


def test_half_a_surrogate_pair_travels_as_its_escape():
    halved = RECORD.model_copy(update={"payload": '{"a": "\ud83d"}'})
    for value in (codec.encode("records", halved), json.dumps(halved.__dict__).encode()):
        assert json.loads(codec.decode("records", value).payload) == {"a": "\ud83d"}


@pytest.mark.parametrize(
    ("topic", "value", "cause"),
    [
        ("responses", codec.encode("records", RECORD), "an Avro record event on a topic of response events"),
        ("records", codec.encode("records", RECORD) + b"x", "bytes are left over"),
        ("records", codec.encode("records", RECORD)[:-6], "does not fit its schema"),
        ("records", codec.encode("records", RECORD)[10:], "not valid JSON"),
        ("records", b'{"run_id": "a", "run_id": "b"}', "repeated with different values"),
        ("records", b'{"run_id": "a"} {}', "Extra data"),
        ("responses", b'{"run_id": "", "record_id": "1"}', "run_id should have at least 1 character"),
        ("responses", b'{"run_id": "r", "record_id": true}', "record_id should be a valid string"),
        (
            "responses",
            b'{"run_id": "r", "record_id": "1", "attempt": 101}',
            "attempt should be less than or equal to 100",
        ),
        ("runs", b'{"run_id": "r", "pipeline": "p", "found": 1.5}', "found should be a valid integer"),
        ("runs", b'{"run_id": "r", "pipeline": "p", "found": 1, "every_seconds": NaN}', "every_seconds"),
        ("records", b'{"unreadable": "a.csv, line 3: too many cells"}', "a.csv, line 3"),
    ],
)
def test_the_cause_is_named(topic, value, cause):
    with pytest.raises(UnreadableError, match=cause):
        codec.decode(topic, value)


@seeded
@given(st.sampled_from([("runs", Run), ("records", Record), ("responses", Response), ("reviews", Review)]), st.data())
def test_whatever_decodes_can_be_encoded_and_read_back(kind, data):
    topic, model = kind
    sound = {name: "1" for name, field in model.model_fields.items() if field.is_required()}
    odd = data.draw(st.dictionaries(st.sampled_from(list(model.model_fields)), json_values, max_size=2))
    with contextlib.suppress(UnreadableError):
        event = codec.decode(topic, json.dumps(sound | odd).encode())
        assert model.model_validate_json(event.model_dump_json()) == event
        assert Codec().decode_as(model, codec.encode(topic, event)) == event


@seeded
@given(st.sampled_from(INPUT_TOPICS), st.integers(0, 40), st.binary(max_size=30))
def test_damaged_bytes_are_unreadable_or_an_event(topic, keep, tail):
    for sound in (codec.encode("records", RECORD), RECORD.model_dump_json().encode()):
        try:
            assert codec.decode(topic, sound[:keep] + tail).run_id
        except UnreadableError as error:
            assert error.code == "unreadable_event"


def test_a_glance_reads_what_decoding_does():
    for value in (codec.encode("records", RECORD), RECORD.model_dump_json().encode()):
        assert codec.glance(Record, value, ("record_id", "run_id")) == ("1", "r")
