"""One Redis server that never evicts and keeps its data."""

from collections.abc import Sequence
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from claimledger.ops.local.ports import LOOPBACK, remembered_port
from claimledger.ops.local.programs import REDIS
from claimledger.ops.local.service import Service


class LocalRedis(Service):
    """Keeps its data, log and port in `directory`. `arguments` follow ours, so they win."""

    def __init__(self, directory: Path, arguments: Sequence[str] = ()) -> None:
        super().__init__("Redis", directory / "redis.log")
        self.directory = directory.absolute()
        self.data = self.directory / "data"
        self.arguments = list(arguments)
        self.port = remembered_port(directory / "port")
        self.url = f"redis://{LOOPBACK}:{self.port}/0"

    def prepare(self) -> list[str | Path]:
        self.data.mkdir(parents=True, exist_ok=True)
        return [
            REDIS.find(),
            *("--bind", LOOPBACK, "--port", str(self.port), "--dir", self.data),
            *("--maxmemory-policy", "noeviction", "--appendonly", "yes", "--save", ""),
            *self.arguments,
        ]

    def is_ready(self) -> bool:
        try:
            with redis.Redis(LOOPBACK, self.port, socket_timeout=2, retry=Retry(NoBackoff(), 0)) as client:
                return bool(client.ping())
        except redis.AuthenticationError:
            return True
        except redis.RedisError:
            return False
