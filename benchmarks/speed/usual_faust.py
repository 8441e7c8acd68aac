"""The usual Faust program: Faust's own transport, one event at a time, and a Table for the join."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import faust
from rig.topics import VERDICT_TOPICS

from speed.judging import decode, judge


def main(kafka: str, inputs: str, outputs: str, begin: Callable[[], None], home: Path, partitions: int) -> None:
    """Faust's defaults, but for raw bytes on the topics and the worker's batching and compression of output."""
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    app = faust.App(
        outputs.rstrip("."),
        broker=f"kafka://{kafka}",
        datadir=home / "faust",
        store="memory://",
        topic_partitions=partitions,
        producer_compression_type="lz4",
        producer_linger=0.02,
        web_enabled=False,
        loop=loop,
    )
    raw = {"key_serializer": "raw", "value_serializer": "raw"}
    halves = app.topic(f"{inputs}records", f"{inputs}responses", **raw)
    verdicts = {topic: app.topic(outputs + topic, **raw) for topic in VERDICT_TOPICS}
    waiting = app.Table("waiting", partitions=partitions)

    @app.agent(halves)
    async def join(stream: faust.StreamT) -> None:
        async for event in stream.events():
            begin()
            message, key = event.message, event.key.decode()
            half = decode(
                message.topic, message.partition, message.offset, round(message.timestamp * 1000), event.value
            )
            if key not in waiting:
                waiting[key] = half
            else:
                topic, verdict = judge(half, waiting.pop(key))
                await verdicts[topic].send(key=event.key, value=verdict)

    app.finalize()
    faust.Worker(app, loglevel="warning", loop=loop).execute_from_commandline()
