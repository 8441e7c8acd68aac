"""An agent's state in Redis, which always knows the topic positions that it reflects."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgpack
import redis
from redis.backoff import NoBackoff
from redis.exceptions import NoPermissionError, OutOfMemoryError, ReadOnlyError
from redis.retry import Retry

from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.streams.kafka import Offsets, Partition
from claimledger.streams.settings import Settings

Word = str | bytes | int | float

_APPLY: Final = (Path(__file__).parent / "apply.lua").read_text("utf-8")
_WORDS_PER_COMMAND: Final = 2000
"""Even, so that pairs stay together, and well within Lua's stack."""
_PASSING_STATES: Final = re.compile(r"\b(OOM|MISCONF|BUSY|READONLY|MASTERDOWN|NOREPLICAS|NOPERM)\b")


class OutOfStepError(Exception):
    """Redis is not where this process left it: it has lost data, or another process has taken over."""


class Mark(NamedTuple):
    """How far a partition has been applied, and at which step. Steps only grow, unless Redis is rolled back."""

    offset: int
    step: int


class Changes:
    """What a batch does: values that must still hold, writes, and jobs for the outbox."""

    def __init__(self) -> None:
        self.expected: dict[str, list[Word]] = defaultdict(list)
        self.writes: dict[tuple[str | int, ...], list[Word]] = defaultdict(list)
        self.jobs: list[Any] = []

    def expect(self, key: str, field: str, value: bytes | None) -> None:
        self.expected[key] += (field, value or b"")

    def write(self, command: tuple[str | int, ...], *words: Word) -> None:
        """Writes with the same start, such as ("HSET", key), are sent together, in the order of their first use."""
        self.writes[command] += words

    def commands(self) -> Iterator[tuple[Word, ...]]:
        for start, words in self.writes.items():
            for at in range(0, max(len(words), 1), _WORDS_PER_COMMAND):
                yield (*map(str, start), *words[at : at + _WORDS_PER_COMMAND])


def packed(commands: Iterable[tuple[Word, ...]]) -> bytes:
    """For a script's `cmsgpack`, which knows one type of string. Lua may write a number as 1e+06, so only a score
    should be left as one.
    """
    return bytes(msgpack.packb(list(commands), use_bin_type=False))


def connect(settings: Settings) -> Any:
    """A client that fails at once: retrying is the agent's job."""
    try:
        return redis.Redis.from_url(
            settings.require("redis"),
            protocol=2,
            socket_timeout=30,
            socket_connect_timeout=5,
            retry=Retry(NoBackoff(), 0),
        )
    except ValueError:
        raise ClaimledgerError("the Redis address should be a URL, such as redis://127.0.0.1:6379/0") from None


@contextmanager
def redis_outages() -> Iterator[None]:
    """Turns whatever passes with time, or with an operator's help, into an OutageError."""
    try:
        yield
    except (redis.ConnectionError, redis.TimeoutError, OutOfMemoryError, ReadOnlyError, NoPermissionError) as error:
        raise OutageError(f"Redis: {error}") from None
    except redis.ResponseError as error:
        if state := _PASSING_STATES.search(str(error)):
            raise OutageError(f"Redis: {state[0]}") from None
        raise


def field_of(partition: Partition) -> str:
    return f"{partition[0]}:{partition[1]}"


def by_partition(fields: Mapping[bytes, bytes]) -> dict[Partition, bytes]:
    """A hash whose fields `field_of` made."""
    named = ((field.decode().partition(":"), value) for field, value in fields.items())
    return {(topic, int(number)): value for (topic, _, number), value in named if number}


class Store:
    """Raises redis-py's errors; see `redis_outages`."""

    def __init__(self, settings: Settings, agent: str) -> None:
        self.redis = connect(settings)
        self.prefix = f"{settings.prefix}{agent}:"
        self.seen = 0
        """The highest step that this process knows to have been taken."""
        self.own: dict[Partition, Mark | None] = {}
        """The partitions that this process applies, as it left them."""
        self._script = self.redis.register_script(_APPLY)

    @property
    def applied(self) -> Offsets:
        """How far this process's own partitions have been applied."""
        return {at: mark.offset for at, mark in self.own.items() if mark}

    def key(self, name: str) -> str:
        return self.prefix + name

    def marks(self) -> tuple[int | None, dict[Partition, Mark]]:
        """The last step, or None when there is no whole state; and every partition's mark."""
        fields = self.redis.hgetall(self.key("positions"))
        marks = {partition: Mark(*map(int, text.split())) for partition, text in by_partition(fields).items()}
        return int(fields[b"step"]) if b"step" in fields else None, marks

    def offsets(self, name: str) -> Offsets:
        return {partition: int(text) for partition, text in by_partition(self.redis.hgetall(self.key(name))).items()}

    def read(self, wanted: Mapping[str, Sequence[str]]) -> dict[str, list[bytes | None]]:
        """Fields of several hashes, in one round trip."""
        pipeline = self.redis.pipeline(transaction=False)
        for key, fields in wanted.items():
            pipeline.hmget(key, fields)
        return dict(zip(wanted, pipeline.execute(), strict=True))

    def apply(self, changes: Changes, positions: Offsets) -> bool:
        """Writes the changes with the positions, atomically; with neither new, it only checks.

        Returns False, having written nothing, when another worker changed a value that was expected.
        """
        held = [word for at, mark in self.own.items() for word in (field_of(at), "{} {}".format(*mark) if mark else "")]
        commands: list[tuple[Word, ...]] = [("EXPECT", self.key("positions"), *held)]
        stepping = changes.writes or any(not mark or mark.offset != positions[at] for at, mark in self.own.items())
        if stepping:
            commands += [("EXPECT", key, *words) for key, words in changes.expected.items()]
            commands.append(("STEP", *(word for at in self.own for word in (field_of(at), positions[at]))))
            commands += changes.commands()
        outcome, step = self._script(keys=[self.key("positions")], args=[self.seen, packed(commands)])
        if outcome in (b"lost", b"moved"):
            raise OutOfStepError(outcome.decode())
        self.seen = step
        if outcome == b"applied" and stepping:
            self.own = {at: Mark(positions[at], step) for at in self.own}
        return bool(outcome == b"applied")
