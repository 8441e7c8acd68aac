"""Waits until the join has read everything sent so far."""

import time

from claimledger.ops.terminal import warn
from claimledger.schemas.errors import OutageError
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams.kafka import Broker, Offsets, reached

_INPUTS = ("records", "responses")
_PATIENCE_SECONDS = 20


def verdict_ends_once_joined(broker: Broker) -> Offsets:
    """Where the verdict topics end by then: the join commits an event only once its verdicts are on them.

    Blocks through outages, and while no worker runs.
    """
    while True:
        try:
            _wait_for_commits(broker)
            return broker.ends(VERDICT_TOPICS)
        except OutageError as error:
            warn(f"{error}. Still waiting.")
            time.sleep(2)


def _wait_for_commits(broker: Broker) -> None:
    starts = broker.starts(_INPUTS)
    ends = {at: end for at, end in broker.ends(_INPUTS).items() if end > starts.get(at, 0)}
    before, moved, told = None, time.monotonic(), False
    while not reached(committed := broker.committed("join", _INPUTS), ends):
        if committed != before:
            before, moved = committed, time.monotonic()
        elif not told and time.monotonic() - moved > _PATIENCE_SECONDS:
            warn("Everything is sent, but no worker is reading it. Is `claimledger up` or `worker` running?")
            told = True
        time.sleep(0.2)
