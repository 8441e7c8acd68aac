"""Keeps a fault in one event to that event, even a fault that ends the process."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Final, TypeVar

from claimledger.schemas.errors import OutageError
from claimledger.streams import clock
from claimledger.streams.engine.store import redis_outages

log = logging.getLogger(__name__)

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_DEATHS: Final = 2
"""One death may be anyone's `kill -9`. Two, during the same event, are that event's doing."""
_ALIVE_MILLISECONDS: Final = 1000
"""A younger mark may belong to another worker, busy with the same event."""
_REMEMBERED_SECONDS: Final = 30 * 86_400
_ALONE: Final = threading.Lock()
"""So that one agent's culprit cannot end the process while another agent's event is marked."""


class Quarantine:
    """Work is marked in Redis while it goes on, so a process that ends in the middle leaves its mark behind."""

    def __init__(self, redis: Any, prefix: str) -> None:
        self._redis = redis
        self._prefix = f"{prefix}suspect:"
        self._token = uuid.uuid4().hex

    def each(
        self,
        items: Iterable[ItemT],
        work: Callable[[ItemT], ResultT],
        blame: Callable[[ItemT, str], ResultT],
        name: Callable[[ItemT], str] | None = None,
    ) -> list[ResultT]:
        """`work` for each item, or `blame` with the cause for one that raises. An outage is raised on.

        With `name`, each item is watched, and one that is guilty is blamed without being tried.
        """

        def tried(item: ItemT) -> ResultT:
            try:
                return work(item)
            except OutageError:
                raise
            except Exception as error:
                log.exception("set aside an event that raised")
                return blame(item, f"it raised {type(error).__name__}")

        def watched(item: ItemT, its_name: str) -> ResultT:
            if self.guilty(its_name):
                log.error("set aside an event that ends the process", extra={"suspect": its_name})
                return blame(item, "it ended the process each time it was tried")
            with self.watching(its_name):
                return tried(item)

        with _ALONE:
            return [watched(item, name(item)) if name else tried(item) for item in items]

    def guilty(self, name: str) -> bool:
        return bool(self._redis.zcount(self._prefix + name, "-inf", clock.now() - _ALIVE_MILLISECONDS) >= _DEATHS)

    def pardon(self, name: str) -> None:
        self._redis.delete(self._prefix + name)

    @contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """The mark stays if the block ends the process, by an exception or outright. An outage is not its fault."""
        key = self._prefix + name
        pipeline = self._redis.pipeline(transaction=False)
        pipeline.zadd(key, {self._token: clock.now()}).expire(key, _REMEMBERED_SECONDS).execute()
        try:
            with redis_outages():
                yield
        except OutageError:
            self._redis.zrem(key, self._token)
            raise
        self._redis.zrem(key, self._token)
