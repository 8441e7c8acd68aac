"""The worker: a Faust app with one agent for each runner. Faust supervises; confluent-kafka moves the bytes."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Final, TypeVar

import faust
import mode

from claimledger.streams.engine.runner import Runner
from claimledger.streams.kafka import Message

log = logging.getLogger(__name__)

ResultT = TypeVar("ResultT")

_SHUTDOWN_SECONDS: Final = 20


class _ChannelApp(faust.App):
    """It opens no connection of its own: Faust's transport commits over events that an agent failed on."""

    class BootStrategy(faust.App.BootStrategy):  # type: ignore[misc,valid-type]
        enable_kafka = False
        enable_web = False

    def _create_directories(self) -> None:
        """Faust would make folders for its tables in the working directory, which may not even be writable."""


@dataclass
class _Handover:
    batch: list[Message]
    done: asyncio.Event


class _Lane:
    """A runner, its thread, the task that polls for it and the agent that does its work."""

    def __init__(self, app: Any, runner: Runner) -> None:
        self._runner = runner
        self._app = app
        self._thread = ThreadPoolExecutor(1, runner.agent.name)
        self._channel = app.channel()
        self._stopping = False
        self._stopped = asyncio.Event()

        async def work(stream: Any) -> None:
            async for handover in stream:
                await self._on_thread(lambda batch=handover.batch: runner.process(batch))  # type: ignore[misc]
                handover.done.set()

        async def source() -> None:
            await self._feed()

        app.agent(self._channel, name=runner.agent.name)(work)
        app.task(source)

    async def _on_thread(self, call: Callable[[], ResultT]) -> ResultT:
        return await asyncio.get_running_loop().run_in_executor(self._thread, call)

    async def _feed(self) -> None:
        self._app.flow_control.resume()  # Faust waits for a Kafka assignment, which never comes
        while not self._stopping:
            if (batch := await self._on_thread(self._runner.poll)) is not None:
                handover = _Handover(batch, asyncio.Event())
                await self._channel.put(handover)
                await handover.done.wait()
        self._stopped.set()

    async def finish(self) -> None:
        """Lets the batch in hand end, then leaves the group."""
        self._stopping = True
        await self._stopped.wait()
        await self._on_thread(self._runner.close)


async def run(runners: Sequence[Runner], stop: asyncio.Event) -> None:
    """Runs until `stop` is set. Raises what an agent raised, having committed nothing since."""
    app: Any = _ChannelApp("claimledger", agent_supervisor=mode.CrashingSupervisor, loop=asyncio.get_running_loop())
    lanes = [_Lane(app, runner) for runner in runners]
    await app.start()
    asked, crashed = asyncio.create_task(stop.wait()), asyncio.create_task(app.wait_for_stopped())
    await asyncio.wait([asked, crashed], return_when=asyncio.FIRST_COMPLETED)
    if not stop.is_set():
        raise app.crash_reason or RuntimeError("an agent ended")
    try:
        await asyncio.wait_for(asyncio.gather(*(lane.finish() for lane in lanes)), _SHUTDOWN_SECONDS)
    except TimeoutError:
        log.warning("stopping in mid-batch; the next worker will finish it")
    await app.stop()
