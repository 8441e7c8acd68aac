"""From publishing a pair to its verdict, at a steady rate."""

import statistics
import time
from dataclasses import dataclass

from rig.avro import VERDICT
from rig.events import declaration, halves
from rig.stack import Stack, launch, wait_for
from rig.topics import VERDICT_TOPICS, Topics
from rig.workload import Workload, number_of

from speed.backlog import RUN_ID, deploy, new_producer, send

_WARM_UP_PAIRS = 200


@dataclass(frozen=True)
class Latency:
    """In milliseconds."""

    pairs: int
    pairs_per_second: float
    p50: float
    p99: float
    longest: float


def measure_latency(stack: Stack, workload: Workload, rate: float, seconds: float) -> Latency:
    """From when a pair was due to be sent, so that a slow sender hides nothing, to its verdict's append time."""
    settings = deploy(stack, "latency")
    topics, producer = Topics(stack.kafka.address, settings.prefix), new_producer(settings, linger_ms=5)
    count = _WARM_UP_PAIRS + max(round(rate * seconds), 2)
    pairs = [halves(RUN_ID, number, workload.pair(number)) for number in range(count)]
    worker = launch(settings, "worker", "speed.arm", "worker")
    try:
        send(producer, settings, declaration(RUN_ID, range(count)))
        for pair in pairs[:_WARM_UP_PAIRS]:
            send(producer, settings, pair)
        wait_for(lambda: topics.size(*VERDICT_TOPICS) >= _WARM_UP_PAIRS, "the worker to start")
        wait_for(lambda: topics.size("reconciliation"), "the reconciler to start")
        start = time.time()
        due = {number: start + (number - _WARM_UP_PAIRS) / rate for number in range(_WARM_UP_PAIRS, count)}
        for number, at in due.items():
            if at > time.time():
                time.sleep(max(at - time.time(), 0.002))
            send(producer, settings, pairs[number])
        wait_for(lambda: topics.size(*VERDICT_TOPICS) >= count, "the last verdict")
    finally:
        worker.kill()
    waits = [
        message.timestamp()[1] - due[number] * 1000
        for message in topics.read(*VERDICT_TOPICS)
        if (number := number_of(VERDICT.decode(message.value())["record_id"])) in due
    ]
    percentiles = statistics.quantiles(waits, n=100, method="inclusive")
    return Latency(len(waits), rate, percentiles[49], percentiles[98], max(waits))
