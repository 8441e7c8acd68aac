"""Runs one agent on a thread, for tests that need the others to be absent."""

import threading
from contextlib import contextmanager

from claimledger.streams.engine.runner import Runner
from claimledger.streams.kafka import Broker


@contextmanager
def turning(wire, kind):
    runner, stop, failures = Runner(kind(Broker(wire.settings))), threading.Event(), []

    def turn():
        try:
            while not stop.is_set():
                if (batch := runner.poll()) is not None:
                    runner.process(batch)
        except BaseException as error:
            failures.append(error)
        finally:
            runner.close()

    thread = threading.Thread(target=turn, daemon=True)
    thread.start()
    try:
        yield runner
    finally:
        stop.set()
        thread.join(60)
        if failures:
            raise failures[0]
