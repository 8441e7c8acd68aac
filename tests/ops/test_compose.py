"""docker-compose.yml without a Docker engine: Compose resolves it, and its commands and settings run on loopback."""

import json
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from services import environment, eventually, run_command, running
from wire import Wire

from claimledger.ops.local import conda
from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.ports import free_port
from claimledger.ops.local.redis import LocalRedis
from claimledger.streams.settings import Settings

ROOT = Path(__file__).parents[2]
SECRETS = {"REDIS_PASSWORD": "a1b2c3d4", "CLICKHOUSE_PASSWORD": "e5f6a7b8", "GRAFANA_PASSWORD": "c9d0e1f2"}


def compose_config(secrets):
    program = conda.install("docker-compose") / "docker-compose"
    command = [program, "--env-file", "/dev/null", "--file", ROOT / "docker-compose.yml", "config", "--format", "json"]
    inherited = {name: value for name, value in environment().items() if name not in SECRETS}
    return subprocess.run(command, env=inherited | secrets, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(SECRETS)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("left_out", SECRETS)
def test_no_secret_has_a_default(left_out):
    done = compose_config({name: value for name, value in SECRETS.items() if name != left_out})
    assert done.returncode != 0
    assert left_out in done.stderr


def test_each_service_is_pinned_checked_and_on_loopback(services):
    assert services.keys() == {"kafka", "redis", "clickhouse", "worker", "serve", "prometheus", "grafana"}
    for name, service in services.items():
        assert "build" in service or re.search(r":v?\d+\.\d+", service["image"]), name
        assert service["healthcheck"]["test"], name
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", [])), name
        mounts = service.get("volumes", [])
        assert name == "worker" or any(mount["type"] == "volume" for mount in mounts), name
        assert all(Path(mount["source"]).is_file() for mount in mounts if mount["type"] == "bind"), name


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]


def test_its_commands_and_settings_work_outside_containers(services, tmp_path):
    kafka = LocalKafka(tmp_path / "kafka")
    redis = LocalRedis(tmp_path / "redis", services["redis"]["command"][1:])
    ports = {"9092": kafka.port, "19092": free_port(), "9093": free_port(), "6379": redis.port}

    def on_loopback(text):
        return re.sub(r"[\w.]*:(9092|19092|9093|6379)\b", lambda found: f"127.0.0.1:{ports[found[1]]}", text)

    kafka.properties = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): on_loopback(value)
        for name, value in services["kafka"]["environment"].items()
    } | {"log.dirs": str(kafka.data)}

    with kafka, redis, ExitStack() as stack:
        for name in ("worker", "serve"):
            service, port = services[name], str(free_port())
            variables = {key: on_loopback(value) for key, value in service["environment"].items()}
            variables.pop("CLAIMLEDGER_CLICKHOUSE", None)  # there is no server to run
            variables.pop("CLAIMLEDGER_CONSOLE_URL", None)
            command = [{"0.0.0.0": "127.0.0.1", "8080": port}.get(word, word) for word in service["command"]]
            stack.enter_context(running(Settings(home=tmp_path / name), *command, env=variables))
            check = [sys.executable, *(word.replace("8080", port) for word in service["healthcheck"]["test"][2:])]
            eventually(lambda check=check: subprocess.run(check, capture_output=True).returncode == 0, interval=1)

        wire = Wire(Settings(home=tmp_path, kafka=kafka.address))
        stack.callback(wire.close)
        wire.procedure()
        wire.pair(run_id := wire.run(["a"]), "a")
        wire.report(run_id, state="complete", verified=1)
        show = ("runs", "show", run_id, "--format", "json", "--home", tmp_path / "serve")
        eventually(lambda: json.loads(run_command(None, *show).stdout)["state"] == "complete", interval=1)
