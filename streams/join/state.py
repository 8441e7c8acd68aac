"""The join's keys in Redis, and one batch's working copy of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Final

import orjson

from claimledger.schemas.inputs import Run
from claimledger.streams import clock
from claimledger.streams.engine.store import Changes, Store
from claimledger.streams.join.pair import Pair

PairKey = tuple[str, str]
"""A run's id and a record's."""

DUE: Final = "due"
"""Pairs by the time at which to look at them again."""
PARKED: Final = "parked"
"""Pairs that lack a procedure in force, by how much of the `procedures` topic had been read when that was found."""
BEGAN: Final = "began"
EXPIRES: Final = "expires"
"""Open runs, by their first event, and by when nothing of theirs can be due any more."""

_HEADER: Final = "header"


def held_key(store: Store, run_id: str) -> str:
    """Events that wait for their other half, by position. A cache: Kafka has them too."""
    return store.key(f"held:{run_id}")


@dataclass(slots=True)
class RunHeader:
    """What the join needs to know about a run. It outlives the run's pairs, so that what comes late is known to be."""

    began: int
    declared: bool = False
    deadline: int | None = None
    rejudges: str | None = None
    closed: bool = False

    def declare(self, run: Run) -> None:
        self.declared = True
        self.rejudges = self.rejudges or run.rejudges
        if self.deadline is None and run.deadline_seconds is not None:
            self.deadline = clock.milliseconds(run.deadline_seconds)


class Draft:
    """Reads runs and pairs, and writes back those that changed, provided that no other worker has changed any."""

    def __init__(self, store: Store, run_ids: Iterable[str], pair_keys: Iterable[PairKey]) -> None:
        self.changes = Changes()
        self.runs: dict[str, RunHeader] = {}
        self.pairs: dict[PairKey, Pair] = {}
        self.stored: dict[PairKey, bytes | None] = {}
        self._store = store
        self._stored_runs: dict[str, bytes | None] = {}
        ids: dict[str, list[str]] = defaultdict(list)
        for run_id, record_id in dict.fromkeys(pair_keys):
            ids[run_id].append(record_id)
        run_ids = {*run_ids, *ids}
        wanted = {self.run_key(run_id): [_HEADER] for run_id in run_ids}
        found = store.read(wanted | {self.pairs_key(run_id): each for run_id, each in ids.items()})
        for run_id in run_ids:
            (stored,) = found[self.run_key(run_id)]
            self._stored_runs[run_id] = stored
            if stored:
                self.runs[run_id] = RunHeader(*orjson.loads(stored))
        for run_id, record_ids in ids.items():
            for record_id, stored in zip(record_ids, found[self.pairs_key(run_id)], strict=True):
                self.stored[run_id, record_id] = stored
                self.pairs[run_id, record_id] = Pair.load(run_id, record_id, stored)

    def run_key(self, run_id: str) -> str:
        return self._store.key(f"run:{run_id}")

    def pairs_key(self, run_id: str) -> str:
        return self._store.key(f"pairs:{run_id}")

    def run(self, run_id: str, seen_at: int) -> RunHeader:
        """The run, which began no later than `seen_at`."""
        header = self.runs.get(run_id)
        if header is None:
            header = self.runs[run_id] = RunHeader(seen_at)
        elif seen_at < header.began:
            header.began = seen_at
        return header

    def finish(self, horizon: int, remembered: int) -> Changes:
        """A closed run loses its pairs, and keeps its header for `remembered` milliseconds."""
        changes, key = self.changes, self._store.key
        for (run_id, record_id), pair in self.pairs.items():
            stored, pairs_key = self.stored[run_id, record_id], self.pairs_key(run_id)
            changes.expect(pairs_key, record_id, stored)
            if pair.slots and (dumped := pair.dump()) != stored:
                changes.write(("HSET", pairs_key), record_id, dumped)
        for run_id, header in self.runs.items():
            changes.expect(self.run_key(run_id), _HEADER, self._stored_runs[run_id])
            if (dumped := orjson.dumps(astuple(header))) == self._stored_runs[run_id]:
                continue
            changes.write(("HSET", self.run_key(run_id)), _HEADER, dumped)
            if header.closed:
                changes.write(("PEXPIRE", self.run_key(run_id), remembered))
                changes.write(("UNLINK",), self.pairs_key(run_id), held_key(self._store, run_id))
                changes.write(("ZREM", key(BEGAN)), run_id)
                changes.write(("ZREM", key(EXPIRES)), run_id)
            else:
                changes.write(("ZADD", key(BEGAN)), header.began, run_id)
                changes.write(("ZADD", key(EXPIRES), "GT"), header.began + horizon, run_id)
        return changes
