import json
import os
import signal
import socket
from contextlib import contextmanager

import httpx
import pytest
from services import eventually, run_command, start_command
from up import children_of, processes, services_of, without_kafka_download
from wire import ALERT, answer, procedure_text

from claimledger.ops.local.redis import LocalRedis
from claimledger.streams import Client
from claimledger.validators import Procedure


@contextmanager
def up(home, settings=None):
    child = start_command(settings, "up", "--home", home, log=home.parent / f"{home.name}-up.log")
    try:
        yield child, services_of(child, home)
    finally:
        child.stop(90)


def publish(home, run_id):
    with Client(home=home) as client, client.run("nightly", Procedure.parse(procedure_text()), run_id=run_id) as run:
        run.found([{"id": "a", **ALERT}])
        run.respond("a", answer())


def is_complete(home, run_id):
    shown = run_command(None, "runs", "show", run_id, "--format", "json", "--home", home)
    return json.loads(shown.stdout)["state"] == "complete"


def end(child, home, how):
    """Signals `up`, and checks that it leaves nothing behind."""
    started = children_of(child.pid)
    os.kill(child.pid, how)
    eventually(lambda: child.exit_code is not None)
    eventually(lambda: not started.keys() & processes().keys(), what=f"the end of {started}")
    assert not (home / "services.json").exists()


def test_a_home_from_its_first_start_to_its_second(tmp_path):
    home = tmp_path / "home"
    with up(home) as (child, services):
        assert httpx.get(f"{services['console']}/healthz", trust_env=False, timeout=60).is_success
        assert home.stat().st_mode & 0o077 == (home / "services.json").stat().st_mode & 0o077 == 0

        refusal = run_command(None, "up", "--home", home, expect=2).stderr
        assert f"already running (process {child.pid})" in refusal
        assert (home / "services.json").exists()

        running = children_of(child.pid)
        assert any("kafka.Kafka" in command for command in running.values())
        [worker] = [pid for pid, command in running.items() if "claimledger.ops worker" in command]
        os.kill(worker, signal.SIGKILL)
        publish(home, "before")
        eventually(lambda: is_complete(home, "before"), interval=1)
        assert "worker exited with -9; restarting" in child.last_words()

        end(child, home, signal.SIGKILL)

    with up(home) as (child, again):
        assert again == services
        assert is_complete(home, "before")
        verified = run_command(None, "tail", "verified", "--from-beginning", "--to-end", "--home", home).stdout
        assert {json.loads(line)["run_id"] for line in verified.splitlines()} == {"before"}
        end(child, home, signal.SIGTERM)
        assert child.exit_code == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP], ids=lambda how: how.name)
def test_configured_services_are_used_and_not_started(settings, how):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # in case the tests run under nohup
    try:
        with up(settings.home, settings) as (child, services):
            assert services["kafka"] == settings.kafka
            assert services["redis"] == settings.redis
            assert services["prefix"] == settings.prefix
            assert not {"kafka", "redis"} & {path.name for path in settings.home.iterdir()}
            end(child, settings.home, how)
            assert child.exit_code == 0
    finally:
        signal.signal(signal.SIGHUP, before)


def test_a_failed_download_stops_it_with_advice(tmp_path):
    offline = without_kafka_download(tmp_path / "bin")
    said = run_command(None, "up", "--home", tmp_path / "home", env=offline, expect=2).stderr
    for part in ("could not fetch Apache Kafka", "no route to the mirror", "CLAIMLEDGER_KAFKA="):
        assert part in said
    assert "in-memory" not in said


def test_a_redis_that_evicts_is_refused(tmp_path):
    with LocalRedis(tmp_path / "redis", ["--maxmemory-policy", "allkeys-lru"]) as redis:
        said = run_command(None, "up", "--home", tmp_path / "home", env={"CLAIMLEDGER_REDIS": redis.url}, expect=2)
    assert "CONFIG SET maxmemory-policy noeviction" in said.stderr


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = run_command(None, "up", "--home", tmp_path, "--port", taken.getsockname()[1], expect=2)
    assert "choose another --port" in said.stderr
