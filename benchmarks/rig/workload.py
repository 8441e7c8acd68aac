"""The pairs that are sent. A seed and a number fix a pair, so nobody has to keep them."""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple, Protocol

import orjson

from rig.alerts import KINDS, WEIGHTS
from rig.made_up import MadeUp

PROCEDURE_FILE = Path(os.environ.get("BENCH_PROCEDURE") or Path(__file__).with_name("procedure.md")).absolute()
"""A variable, since the programs under test are other processes."""

_MISTAKEN_SHARE = 0.1


class Pair(NamedTuple):
    payload: str
    response: str


class Workload(Protocol):
    def pair(self, number: int) -> Pair: ...


def record_id(number: int) -> str:
    """As long as a UUID and as unordered, which matters to Redis."""
    return f"{hashlib.blake2s(b'%d' % number, digest_size=13).hexdigest()}-{number:09}"


def number_of(record_id: str) -> int:
    return int(record_id[-9:])


class Generated:
    """Every pair differs. One answer in ten cites a value that its alert does not hold."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def pair(self, number: int) -> Pair:
        made = MadeUp(self._seed << 32 | number)
        alert, answer = made.choices(KINDS, WEIGHTS)[0](made)
        if made.random() < _MISTAKEN_SHARE:
            answer["claims"][made.randrange(4)]["value"] = made.name()
        return Pair(orjson.dumps(alert).decode(), orjson.dumps(answer).decode())


class FromFiles:
    """Line n of `answers` is about line n of `alerts`. They are sent again and again under new ids."""

    def __init__(self, alerts: Path, answers: Path) -> None:
        payloads, responses = (path.read_text("utf-8").strip().split("\n") for path in (alerts, answers))
        if len(payloads) != len(responses):
            raise ValueError(f"{alerts} has {len(payloads)} lines, and {answers} has {len(responses)}")
        self._pairs = [Pair(payload, _response(line)) for payload, line in zip(payloads, responses, strict=True)]

    def pair(self, number: int) -> Pair:
        return self._pairs[number % len(self._pairs)]


def _response(line: str) -> str:
    """A line is an answer, or holds one under `response`."""
    answer = json.loads(line)
    answer = answer.get("response", answer)
    return answer if isinstance(answer, str) else json.dumps(answer)
