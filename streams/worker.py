"""The three agents that a worker runs, and the rebuilding of their state on request."""

from collections.abc import Callable
from typing import Final

from claimledger.streams.engine import recovery
from claimledger.streams.engine.agent import Agent
from claimledger.streams.engine.runner import active_key
from claimledger.streams.engine.store import connect, redis_outages
from claimledger.streams.join.agent import Join
from claimledger.streams.kafka import Broker
from claimledger.streams.reconcile.agent import Reconciler
from claimledger.streams.review.agent import Reviews
from claimledger.streams.settings import Settings

AGENTS: Final[tuple[type[Agent], ...]] = (Join, Reconciler, Reviews)


def retention_gaps(broker: Broker) -> list[str]:
    """The partitions from which retention has removed events that rebuilding Redis needs."""
    return sorted({gap for kind in AGENTS for gap in recovery.retention_gaps(kind(broker))})


def rebuild(broker: Broker, progress: Callable[[str], None] = lambda _: None) -> None:
    """Empties each agent's state and loads what it published. The workers, running or next to run, replay the rest.

    `progress` is called with the agent's name after each batch.
    """
    for kind in AGENTS:
        agent = kind(broker)
        try:
            with redis_outages():
                recovery.rebuild(agent, force=True, progress=lambda name=kind.name: progress(name))  # type: ignore[misc]
        finally:
            agent.close()


def any_running(settings: Settings) -> bool:
    """Whether a worker holds a lease, as one always does while any runs. A killed worker's lasts a few seconds.

    Kafka is not asked: librdkafka aborts the process when a request to describe a group times out in an outage.
    """
    with redis_outages(), connect(settings) as redis:
        return bool(redis.exists(*(active_key(settings, kind.name) for kind in AGENTS if not kind.shared)))


def left_to_replay(broker: Broker) -> int:
    """How many events the workers have yet to apply again after a rebuild."""
    left = 0
    with redis_outages():
        for kind in AGENTS:
            store = kind(broker).store
            marks = store.marks()[1]
            left += sum(max(end - marks[at].offset, 0) for at, end in store.offsets("replaying").items() if at in marks)
    return left
