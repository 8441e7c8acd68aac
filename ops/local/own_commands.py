"""`claimledger worker` and `claimledger serve`, as children of `up`."""

import os
import sys
from pathlib import Path

import httpx

from claimledger.ops.local.ports import LOOPBACK
from claimledger.ops.local.service import Service
from claimledger.streams.settings import Settings


class OwnCommand(Service):
    """A command that answers `/healthz` on `port`. It logs to `logs/<name>.log` in the home."""

    def __init__(self, settings: Settings, name: str, port: int) -> None:
        super().__init__(name, settings.home / "logs" / f"{name}.log", os.environ | settings.environment())
        self.port = port

    def prepare(self) -> list[str | Path]:
        return [sys.executable, "-P", "-m", "claimledger.ops", self.name, "--host", LOOPBACK, "--port", str(self.port)]

    def is_ready(self) -> bool:
        try:
            url = f"http://{LOOPBACK}:{self.port}/healthz"
            return httpx.get(url, timeout=2, trust_env=False, verify=False).is_success  # no TLS, so load no roots
        except httpx.TransportError:
            return False
