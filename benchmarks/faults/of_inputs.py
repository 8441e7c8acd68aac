"""Faults in what is published. Duplicates and reordering are the feeder's, and go on all the time."""

from confluent_kafka import Producer
from rig.events import declaration, halves

from faults.traps import ENDS_DECODING, ENDS_VERIFYING
from faults.world import OUTAGE_SECONDS, World, require

_ABORTED_PAIRS = range(20)


def abort_transaction(world: World, open_seconds: float = OUTAGE_SECONDS) -> str:
    """It holds a whole run, and other content for pairs of the first run. While it is open, no reader gets past it."""
    workload, stored = world.feeder.workload, []
    events = list(declaration("aborted", _ABORTED_PAIRS))
    for number in _ABORTED_PAIRS:
        events += halves("aborted", number, workload.pair(number))
        events += halves("run-0", number, workload.pair(number + 1))
    options = {"transactional.id": "upstream", "transaction.timeout.ms": 600_000}
    producer = Producer(world.topics.config | options | {"on_delivery": lambda error, _: stored.append(not error)})
    producer.init_transactions(120)
    producer.begin_transaction()
    for event in events:
        producer.produce(world.topics.prefix + event.topic, event.value, event.key)
    producer.flush(120)
    require(sum(stored) == len(events), "the broker stored the transaction's events")
    world.wait(open_seconds)
    producer.abort_transaction(120)
    return f"{len(events)} events were stored and aborted"


def poison_decoding(world: World) -> str:
    world.feeder.poison(ENDS_DECODING)
    world.until_caught("worker decoding", times=2)
    world.until_caught("serve decoding", times=2)
    world.until_joined()
    workers, writers = (len(world.traps.caught(f"{command} decoding")) for command in ("worker", "serve"))
    return f"it ended {workers} workers and {writers} ledger writers before the join got past it"


def poison_verifying(world: World) -> str:
    world.feeder.poison(ENDS_VERIFYING)
    world.until_caught("worker verifying", times=2)
    world.until_joined()
    return f"it ended {len(world.traps.caught('worker verifying'))} workers before the join got past it"
