"""Calls to a model block, so each record gets a thread: a daemon, lest a call that hangs keep us from exiting."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, as_completed, wait
from functools import partial
from typing import TypeVar

from claimledger.schemas.errors import OutageError

log = logging.getLogger(__name__)

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")


class StoppedError(Exception):
    """We were asked to stop while waiting. The work is left for the next start."""


def pause(stop: threading.Event, seconds: float) -> None:
    """Sleeps, unless `stop` is or becomes set: then it raises StoppedError."""
    if stop.wait(max(0.0, seconds)):
        raise StoppedError


def patiently(stop: threading.Event, step: Callable[[], ResultT]) -> ResultT:
    """Repeats a step until an outage is over. It is tried once even when we are stopping."""
    while True:
        try:
            return step()
        except OutageError as error:
            log.warning("waiting: %s", error)
            pause(stop, 1)


def start(work: Callable[[], ResultT]) -> Future[ResultT]:
    future: Future[ResultT] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def each(work: Callable[[ItemT], ResultT], items: Iterable[ItemT], concurrency: int) -> Iterator[ResultT]:
    """The result for each item, in the order of finishing, with at most `concurrency` under way."""
    running: set[Future[ResultT]] = set()
    for item in items:
        running.add(start(partial(work, item)))
        if len(running) >= concurrency:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    yield from (future.result() for future in as_completed(running))
