"""Runs one of the compared programs: `python -m speed.arm NAME`.

Each leaves the file `began` in its home when it is handed its first input. The clock starts there, so imports,
connecting and joining the group are left out for all alike.
"""

import gc
import sys
from collections.abc import Callable
from functools import cache

from claimledger.streams.settings import Settings

_MEASURED_TOPICS = ("runs", "records", "responses")


def floor(settings: Settings, begin: Callable[[], None]) -> None:
    from speed.floor import main

    _collect_as_the_worker_does()
    main(settings.require("kafka"), sys.argv[2], settings.prefix, begin)


def faust(settings: Settings, begin: Callable[[], None]) -> None:
    from speed.usual_faust import main

    _collect_as_the_worker_does()
    main(settings.require("kafka"), sys.argv[2], settings.prefix, begin, settings.home, settings.partitions)


def worker(settings: Settings, begin: Callable[[], None]) -> None:
    from claimledger.ops.cli import cli
    from claimledger.streams.engine.runner import Runner

    process = Runner.process

    def noting(runner, batch):
        if any(message.topic in _MEASURED_TOPICS for message in batch):
            begin()
        process(runner, batch)

    Runner.process = noting
    cli(["worker", *sys.argv[2:]])


def ledger(settings: Settings, begin: Callable[[], None]) -> None:
    """Stores all that the topics hold, and leaves the file `ended`."""
    import signal

    from claimledger.ledger import Ledger
    from claimledger.ledger.feed import Feed

    batch = Feed.batch

    def noting(feed):
        begin()
        return batch(feed)

    Feed.batch = noting
    with Ledger(settings) as opened:
        opened.catch_up()
        (settings.home / "ended").touch()
        signal.pause()


def _collect_as_the_worker_does() -> None:
    gc.freeze()
    gc.set_threshold(50_000)


if __name__ == "__main__":
    loaded = Settings.load()
    arms = {arm.__name__: arm for arm in (floor, faust, worker, ledger)}
    arms[sys.argv[1]](loaded, cache((loaded.home / "began").touch))
