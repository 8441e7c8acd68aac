"""The reconciler's runs and pipelines. One worker is active, so it keeps them in memory and mirrors them in Redis."""

from dataclasses import astuple
from typing import Final

import orjson

from claimledger.streams.engine.store import Changes, Store
from claimledger.streams.reconcile.pipeline_book import PipelineBook
from claimledger.streams.reconcile.run_book import Figures, RunBook

_RUNS: Final = "runs"
_PIPELINES: Final = "pipelines"


class Books:
    """Whoever changes a book calls `save`, and the changes go to Redis with the batch."""

    def __init__(self, store: Store, remembered: int) -> None:
        self._store = store
        self._remembered = remembered
        self.runs: dict[str, RunBook] = {}
        for _, stored in store.redis.hscan_iter(store.key(_RUNS), count=1000):
            run = RunBook(*orjson.loads(stored))
            run.reported = Figures(*run.reported)
            self.runs[run.run_id] = run
        stored_pipelines = store.redis.hvals(store.key(_PIPELINES))
        self.pipelines = {book.name: book for book in (PipelineBook(*orjson.loads(each)) for each in stored_pipelines)}

    def ids_key(self, run_id: str) -> str:
        return self._store.key(f"ids:{run_id}")

    def _closed_key(self, run_id: str) -> str:
        return self._store.key(f"closed:{run_id}")

    def closed(self, run_ids: set[str]) -> set[str]:
        """Those that have been sent as final."""
        unknown = [run_id for run_id in run_ids if run_id not in self.runs]
        found = self._store.redis.mget(map(self._closed_key, unknown)) if unknown else []
        gone = {run_id for run_id, mark in zip(unknown, found, strict=True) if mark}
        return gone | {run_id for run_id in run_ids if run_id in self.runs and self.runs[run_id].final}

    def save(self, book: RunBook | PipelineBook, changes: Changes) -> None:
        stored = orjson.dumps(astuple(book), default=tuple)
        if isinstance(book, RunBook):
            self.runs[book.run_id] = book
            changes.write(("HSET", self._store.key(_RUNS)), book.run_id, stored)
        else:
            self.pipelines[book.name] = book
            changes.write(("HSET", self._store.key(_PIPELINES)), book.name, stored)

    def close(self, run_id: str, changes: Changes) -> None:
        """Drops a run's ids, and remembers only that it is closed."""
        changes.write(("UNLINK",), self.ids_key(run_id))
        changes.write(("SET", self._closed_key(run_id), 1, "PX", self._remembered))

    def forget(self, book: RunBook | PipelineBook, changes: Changes) -> None:
        if isinstance(book, RunBook):
            del self.runs[book.run_id]
            changes.write(("HDEL", self._store.key(_RUNS)), book.run_id)
        else:
            del self.pipelines[book.name]
            changes.write(("HDEL", self._store.key(_PIPELINES)), book.name)
