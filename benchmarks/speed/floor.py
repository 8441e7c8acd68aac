"""The floor: decode, join in a dict, verify, produce. A crash loses whatever is in the dict."""

from collections.abc import Callable

from confluent_kafka import Consumer, Producer

from speed.judging import decode, judge


def main(kafka: str, inputs: str, outputs: str, begin: Callable[[], None]) -> None:
    """`inputs` and `outputs` are topic prefixes. It fetches and produces with the worker's options."""
    consumer = Consumer(
        {
            "bootstrap.servers": kafka,
            "group.id": outputs,
            "auto.offset.reset": "earliest",
            "fetch.queue.backoff.ms": 20,
            "max.partition.fetch.bytes": 131_072,
            "queued.max.messages.kbytes": 16_384,
        }
    )
    producer = Producer(
        {"bootstrap.servers": kafka, "enable.idempotence": True, "compression.type": "lz4", "linger.ms": 20}
    )
    consumer.subscribe([f"{inputs}records", f"{inputs}responses"])
    waiting = {}
    while True:
        if messages := consumer.consume(1000, 0.05):
            begin()
        for message in messages:
            key = message.key()
            half = decode(
                message.topic(), message.partition(), message.offset(), message.timestamp()[1], message.value()
            )
            if (other := waiting.pop(key, None)) is None:
                waiting[key] = half
            else:
                topic, verdict = judge(half, other)
                producer.produce(outputs + topic, verdict, key)
        producer.poll(0)
