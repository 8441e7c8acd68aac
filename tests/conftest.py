"""Real Kafka and Redis, started once, and only if a test asks for them.

To use services that are already running, set CLAIMLEDGER_TEST_KAFKA (host:port) and CLAIMLEDGER_TEST_REDIS (a URL).
"""

import os
import uuid
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_developers_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("CLAIMLEDGER_") and not name.startswith("CLAIMLEDGER_TEST_"):
                patch.delenv(name)
        patch.setenv("CLAIMLEDGER_HOME", str(tmp_path_factory.mktemp("default-home")))
        yield


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    """A broker's host:port. It is shared: a test that kills a broker starts a LocalKafka of its own."""
    if address := os.environ.get("CLAIMLEDGER_TEST_KAFKA"):
        yield address
        return
    from claimledger.ops.local.kafka import LocalKafka

    with LocalKafka(tmp_path_factory.mktemp("kafka")) as broker:
        yield broker.address


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """A server's URL. It is shared: a test that empties Redis starts a LocalRedis of its own."""
    if url := os.environ.get("CLAIMLEDGER_TEST_REDIS"):
        yield url
        return
    from claimledger.ops.local.redis import LocalRedis

    with LocalRedis(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(scope="session")
def new_settings(kafka, redis_url, tmp_path_factory):
    """`with new_settings(**changes) as settings:`, for fixtures of a wider scope than one test."""
    from services import forget

    from claimledger.streams.settings import Settings

    @contextmanager
    def new(**changes):
        values = {
            "home": tmp_path_factory.mktemp("home"),
            "kafka": kafka,
            "redis": redis_url,
            "prefix": f"test-{uuid.uuid4().hex[:10]}.",
            "deadline_seconds": 5,
            "window_seconds": 2,
            "horizon_seconds": 600,
            **changes,
        }
        try:
            yield Settings(**values)
        finally:
            forget(kafka, redis_url, values["prefix"])

    return new


@pytest.fixture
def settings(new_settings):
    """Settings with a prefix and a home of their own, and short clocks. Topics and keys are deleted afterwards."""
    with new_settings() as made:
        yield made
