"""What every local service has in common: start, stop, kill and restart, on the same port and data."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from claimledger.ops.local.child import Child
from claimledger.schemas.errors import ClaimledgerError

_START_SECONDS = 180


class Service(ABC):
    """Nothing runs until `start`, or `with`. It ends when this process does, however that ends."""

    def __init__(self, name: str, log: Path, environment: Mapping[str, str] | None = None) -> None:
        self.name = name
        self.log = log
        self.child: Child | None = None
        self._environment = environment

    @abstractmethod
    def prepare(self) -> list[str | Path]:
        """Fetch and write whatever the service needs, and return its command."""

    @abstractmethod
    def is_ready(self) -> bool:
        """Whether it serves requests. Blocks for a few seconds at most."""

    @property
    def running(self) -> bool:
        return self.child is not None and self.child.exit_code is None

    def launch(self) -> None:
        """Start without waiting. Does nothing if it is running."""
        if not self.running:
            self.kill()
            self.child = Child(self.prepare(), self.log, self._environment)

    def start(self) -> Self:
        """Start, unless launched already, and block until ready. Raises `ClaimledgerError` with the log's end."""
        self.launch()
        self.wait_until_ready()
        return self

    def wait_until_ready(self) -> None:
        assert self.child is not None, "launch it first"
        give_up = time.monotonic() + _START_SECONDS
        while self.running and time.monotonic() < give_up:
            if self.is_ready():
                return
            time.sleep(0.1)
        how = f"was not ready in {_START_SECONDS} seconds" if self.running else "ended while starting"
        last_words = self.child.last_words()
        self.kill()
        raise ClaimledgerError(f"{self.name} {how}. The end of {self.log}:\n{last_words}")

    def stop(self) -> None:
        """Shut down cleanly, keeping the data."""
        if self.child is not None:
            self.child.stop()

    def kill(self) -> None:
        """`kill -9`, keeping the data."""
        if self.child is not None:
            self.child.kill()

    def restart(self) -> None:
        self.stop()
        self.start()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *error: object) -> None:
        self.stop()
