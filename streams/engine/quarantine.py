"""Keeps a fault in one event to that event, even a fault that ends the process."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterable
from typing import Any, Final, TypeVar

from claimledger.schemas.errors import OutageError
from claimledger.streams import clock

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

        With `name`, each item is marked in Redis while it is worked on, and one that has outlived too many
        processes is blamed without being tried.
        """
        results = []
        with _ALONE:
            for item in items:
                key = self._prefix + name(item) if name else None
                if key and self._mark(key) >= _DEATHS:
                    results.append(blame(item, "it ended the process each time it was tried"))
                    log.error("set aside an event that ends the process", extra={"suspect": key})
                    continue
                try:
                    results.append(work(item))
                except OutageError:
                    raise
                except Exception as error:
                    results.append(blame(item, f"it raised {type(error).__name__}"))
                    log.exception("set aside an event that raised")
                finally:
                    if key:
                        self._redis.zrem(key, self._token)
        return results

    def _mark(self, key: str) -> int:
        """How many marks other processes have left behind."""
        now = clock.now()
        pipeline = self._redis.pipeline(transaction=False)
        pipeline.zadd(key, {self._token: now}).expire(key, _REMEMBERED_SECONDS)
        return int(pipeline.zcount(key, "-inf", now - _ALIVE_MILLISECONDS).execute()[-1])
