"""A Kafka and a Redis that nobody else uses, and the processes that run against them."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from claimledger.ops.local.child import Child
from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.redis import LocalRedis
from claimledger.schemas.errors import OutageError
from claimledger.streams import Client
from claimledger.streams.settings import Settings
from claimledger.validators import Procedure
from rig.workload import PROCEDURE_FILE

ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Stack:
    folder: Path
    kafka: LocalKafka
    redis: LocalRedis

    def deploy(self, name: str, **changes: Any) -> Settings:
        """A home and topics under a prefix of their own, with the procedure published."""
        services = {"kafka": self.kafka.address, "redis": self.redis.url}
        settings = Settings(home=self.folder / name, prefix=f"{name}.", **services, **changes)
        settings.home.mkdir()

        def publish() -> bool:
            try:
                with Client(settings) as client:
                    client.broker.ensure_topics()
                    client.publish_procedure(Procedure.load(PROCEDURE_FILE))
            except OutageError:
                return False
            return True

        wait_for(publish, "the topics")
        return settings


@contextmanager
def own_stack(keep: Path | None = None, redis_arguments: Sequence[str] = ()) -> Iterator[Stack]:
    """Data and logs go in a new folder: under `keep`, or else a temporary one that is deleted afterwards."""
    with ExitStack() as afterwards:
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="claimledger-", dir=keep)).absolute()
        if not keep:
            afterwards.callback(shutil.rmtree, folder, ignore_errors=True)
        stack = Stack(folder, LocalKafka(folder / "kafka"), LocalRedis(folder / "redis", redis_arguments))
        for service in (stack.kafka, stack.redis):
            afterwards.callback(service.kill)
            service.start()
        yield stack


def launch(settings: Settings, log: str, module: str, *arguments: object) -> Child:
    """Runs a module of this folder, with these settings and none of the developer's own."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CLAIMLEDGER_")}
    paths = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment |= settings.environment() | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return Child(command, settings.home / f"{log}.log", environment)


def wait_for(condition: Callable[[], ResultT], what: str, seconds: float = 180, interval: float = 0.1) -> ResultT:
    """Returns the first true result, or raises TimeoutError."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"waited {seconds:.0f} s for {what}")
        time.sleep(interval)
    return result
