"""What time has made due. A deadline is judged only once every worker has read the topics up to it."""

from typing import Final, NamedTuple

import orjson

from claimledger.streams.engine.fence import JOINED_TOPICS
from claimledger.streams.engine.store import Store
from claimledger.streams.join.state import BEGAN, DUE, EXPIRES, PARKED, PairKey
from claimledger.streams.kafka import Broker, Offsets, reached

_PAUSE_MILLISECONDS: Final = 400


class Due(NamedTuple):
    read_until: int = 0
    """Every event published before this time has been applied."""
    pairs: tuple[PairKey, ...] = ()
    parked: tuple[PairKey, ...] = ()
    """Pairs that were parked before the latest event on `procedures`."""
    runs: tuple[str, ...] = ()
    """Runs to close."""


class Timer:
    def __init__(self, broker: Broker, store: Store) -> None:
        self._broker = broker
        self._store = store
        self._noted: tuple[int, Offsets] | None = None
        self._asked_at = 0
        self.read_until = 0
        self.closed_until = 0
        """No run that began before this time is open."""
        self.waiting = 0
        """How many pairs are under a deadline."""

    def ready(self, now: int) -> bool:
        return now - self._asked_at >= _PAUSE_MILLISECONDS

    def due(self, now: int, horizon: int, procedures_read: int) -> Due:
        store, most = self._store, self._broker.settings.batch_size
        self._asked_at = now
        noted_at, ends = self._noted = self._noted or (now, self._broker.ends(JOINED_TOPICS))
        if reached({at: mark.offset for at, mark in store.marks()[1].items()}, ends):
            self.read_until, self._noted = noted_at, None
        pipeline = store.redis.pipeline(transaction=False)
        pipeline.zrangebyscore(store.key(DUE), "-inf", self.read_until, 0, most)
        pipeline.zrangebyscore(store.key(PARKED), "-inf", procedures_read - 1, 0, most)
        pipeline.zrangebyscore(store.key(EXPIRES), "-inf", self.read_until, 0, most)
        pipeline.zrange(store.key(BEGAN), 0, 0, withscores=True).zcard(store.key(DUE))
        pairs, parked, expired, oldest, self.waiting = pipeline.execute()
        self.closed_until = min([self.read_until - horizon, *(int(began) for _, began in oldest)])
        if len(pairs) == most or len(parked) == most:
            self._asked_at = 0
        runs = () if pairs else tuple(run_id.decode() for run_id in expired)
        return Due(self.read_until, _keys(pairs), _keys(parked), runs)


def _keys(members: list[bytes]) -> tuple[PairKey, ...]:
    return tuple((run_id, record_id) for run_id, record_id in map(orjson.loads, members))
