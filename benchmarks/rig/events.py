"""The input events of a run, ready to produce."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rig.avro import RECORD, RESPONSE, RUN
from rig.workload import Pair, record_id

_IDS_PER_EVENT = 4000


class Input(NamedTuple):
    """`topic` has no prefix."""

    topic: str
    key: str
    value: bytes


def declaration(run_id: str, numbers: Sequence[int]) -> Iterator[Input]:
    for start in range(0, len(numbers), _IDS_PER_EVENT):
        ids = [record_id(number) for number in numbers[start : start + _IDS_PER_EVENT]]
        run = {"run_id": run_id, "pipeline": "load", "found": len(numbers), "record_ids": ids}
        yield Input("runs", run_id, RUN.encode(run))


def halves(run_id: str, number: int, pair: Pair) -> tuple[Input, Input]:
    """The record and the response."""
    identity = {"run_id": run_id, "record_id": record_id(number)}
    key = "/".join(identity.values())
    record = identity | {"procedure_id": "triage", "procedure_version": "1", "payload": pair.payload}
    response = identity | {"response": pair.response, "model": "model-a", "input_tokens": 900, "output_tokens": 220}
    return Input("records", key, RECORD.encode(record)), Input("responses", key, RESPONSE.encode(response))
