"""One run's pairs, waiting on the topics, and each program's pace through them."""

import uuid
from collections.abc import Iterable
from contextlib import closing

import redis
from confluent_kafka import Producer
from rig.avro import RECONCILIATION
from rig.events import Input, declaration, halves
from rig.stack import Stack, launch
from rig.topics import VERDICT_TOPICS, Topics
from rig.workload import Workload

from claimledger.streams.settings import Settings
from speed.meter import Reading, measure

RUN_ID = "nightly-2025-03-01"


def deploy(stack: Stack, name: str) -> Settings:
    """With a deadline that no backlog outlasts."""
    return stack.deploy(f"{name}-{uuid.uuid4().hex[:6]}", deadline_seconds=86_400)


def new_producer(settings: Settings, linger_ms: int) -> Producer:
    options = {"enable.idempotence": True, "compression.type": "lz4", "queue.buffering.max.messages": 0}
    return Producer({"bootstrap.servers": settings.kafka, "linger.ms": linger_ms} | options)


def send(producer: Producer, settings: Settings, events: Iterable[Input]) -> None:
    for event in events:
        producer.produce(settings.prefix + event.topic, event.value, event.key)
    producer.poll(0)


class Backlog:
    """Any number of rivals may read it, but the workers only once, and the ledger after them."""

    def __init__(self, stack: Stack, workload: Workload, pairs: int) -> None:
        self._stack = stack
        self._pairs = pairs
        self.settings = deploy(stack, "bench")
        self.outputs: dict[str, Topics] = {}
        """Where each program that has run left its verdicts."""
        self.redis_bytes_per_pair = 0.0
        """What the workers left in Redis."""
        producer = new_producer(self.settings, linger_ms=20)
        send(producer, self.settings, declaration(RUN_ID, range(pairs)))
        for number in range(pairs):
            send(producer, self.settings, halves(RUN_ID, number, workload.pair(number)))
        producer.flush(300)
        if (stored := Topics(stack.kafka.address, self.settings.prefix).size("records", "responses")) != 2 * pairs:
            raise RuntimeError(f"the broker took {stored} of {2 * pairs} events")

    def rival(self, name: str) -> Reading:
        """`floor` or `faust`, until the broker has a verdict for each pair."""
        settings = deploy(self._stack, name)
        topics = self.outputs[name] = Topics(self._stack.kafka.address, settings.prefix)
        child = launch(settings, name, "speed.arm", name, self.settings.prefix)
        return measure(
            name, self._pairs, self._stack, settings.home, [child], lambda: topics.size(*VERDICT_TOPICS) >= self._pairs
        )

    def workers(self, count: int = 1) -> Reading:
        """Until the run is reported complete."""
        name = "worker" if count == 1 else f"{count} workers"
        topics = self.outputs[name] = Topics(self._stack.kafka.address, self.settings.prefix)
        with (
            closing(topics.consumer("reconciliation")) as consumer,
            redis.Redis.from_url(self._stack.redis.url) as held,
        ):

            def complete() -> bool:
                messages = [message for message in consumer.consume(100, 0) if not message.error()]
                reports = [RECONCILIATION.decode(message.value()) for message in messages]
                return any(report["state"] == "complete" and report["judged"] == self._pairs for report in reports)

            held.flushall()
            empty = _data_bytes(held)
            children = [launch(self.settings, f"worker-{each}", "speed.arm", "worker") for each in range(count)]
            reading = measure(name, self._pairs, self._stack, self.settings.home, children, complete)
            self.redis_bytes_per_pair = (_data_bytes(held) - empty) / self._pairs
        return reading

    def ledger(self) -> Reading:
        """Until every record, response and verdict is stored."""
        home = self.settings.home
        child = launch(self.settings, "ledger", "speed.arm", "ledger")
        return measure("ledger", self._pairs, self._stack, home, [child], (home / "ended").exists)

    def check_agreement(self) -> None:
        """Raises unless every program gave one verdict a pair, and verified as many as the others."""
        counts = {name: tuple(map(topics.size, VERDICT_TOPICS)) for name, topics in self.outputs.items()}
        if len(set(counts.values())) > 1 or any(sum(each) != self._pairs for each in counts.values()):
            raise RuntimeError(f"the programs differ in (verified, requires investigation): {counts}")


def _data_bytes(held: redis.Redis) -> int:
    """All that Redis has allocated, but for the buffers of its clients and its log."""
    memory = held.info("memory")
    return memory["used_memory"] - memory["mem_clients_normal"] - memory["mem_aof_buffer"]
