"""Where the demo runs: never where a team's own consumers would read its verdicts."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import redis
from confluent_kafka import KafkaException

from claimledger.ops.demo.memory_broker import memory_broker
from claimledger.ops.local.cache import DownloadError
from claimledger.ops.local.home import occupied
from claimledger.ops.local.kafka_jars import kafka_classpath
from claimledger.ops.local.programs import JAVA
from claimledger.ops.terminal import warn
from claimledger.schemas.errors import OutageError
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings

_MARK = "demo-only"
"""A file in a home that nothing but the demo has run in."""


def demo_home(home: Path, named: bool) -> Path:
    """A home that the user named is used itself if it is new or the demo's. Otherwise it is a folder beneath."""
    names = {path.name for path in home.glob("*")}
    if named and (not names or (_MARK in names and "settings.toml" not in names)):
        return home
    return demo_home(home / "demo", named=True)


def take_over(home: Path) -> bool:
    """Keeps later demos out of a home that is put to real use. Returns whether the demo had used it."""
    used = (home / _MARK).exists()
    (home / _MARK).unlink(missing_ok=True)
    return used


@contextmanager
def demo_settings(home: Path | None) -> Iterator[Settings]:
    """The demo's settings, with its home occupied. Removes the user's settings from this process's environment."""
    theirs = Settings.load(home)
    kafka, redis_url = os.environ.get("CLAIMLEDGER_KAFKA") or None, os.environ.get("CLAIMLEDGER_REDIS") or None
    for variable in [name for name in os.environ if name.startswith("CLAIMLEDGER_")]:
        del os.environ[variable]  # or the demo's children would write to the team's ClickHouse

    in_memory = kafka is None and not _can_fetch_kafka()
    if not (kafka or redis_url or in_memory):
        folder = demo_home(theirs.home, named=home is not None)
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with occupied(folder):
            (folder / _MARK).touch()
            yield Settings.load(folder)
        return

    # These topics and keys will not last, so neither should the ledger of them.
    with ExitStack() as leaving:
        folder = Path(leaving.enter_context(tempfile.TemporaryDirectory(prefix="claimledger-demo-")))
        prefix = f"demo-{secrets.token_hex(4)}."
        borrowed = {
            "prefix": prefix,
            "kafka": leaving.enter_context(memory_broker(prefix)) if in_memory else kafka,
            "kafka_options": theirs.kafka_options if kafka else {},
            "redis": redis_url,
        }
        settings = Settings.load(folder).model_copy(update=borrowed)
        if kafka or redis_url:
            warn(f"using your services under the prefix {prefix} for as long as the demo runs")
        if kafka:
            leaving.callback(_remove_topics, settings)
        if redis_url:
            leaving.callback(_remove_keys, redis_url, prefix)
        yield settings


def _can_fetch_kafka() -> bool:
    try:
        JAVA.find()
        kafka_classpath()
    except DownloadError as error:
        for line in str(error).splitlines():
            warn(line)
        warn("going on WITHOUT real Kafka: this demo uses librdkafka's in-memory broker, and keeps nothing")
        return False
    return True


def _remove_topics(settings: Settings) -> None:
    broker = Broker(settings)
    try:
        with broker.asking():
            there = broker.admin.list_topics(timeout=10).topics
        if ours := [name for name in map(broker.full_name, TOPICS) if name in there]:
            for deletion in broker.admin.delete_topics(ours, request_timeout=30).values():
                deletion.result()
    except (KafkaException, OutageError):
        warn(f"could not remove the demo's topics: delete any that start with {settings.prefix}")


def _remove_keys(url: str, prefix: str) -> None:
    try:
        with redis.Redis.from_url(url, socket_timeout=10) as client:
            for key in client.scan_iter(match=f"{prefix}*", count=10_000):
                client.unlink(key)
    except (redis.RedisError, ValueError):
        warn(f"could not remove the demo's Redis keys: delete any that start with {prefix}")
