"""Finding and fetching programs. Scripts on PATH stand in for the programs, so nothing here uses the network."""

import os
from pathlib import Path

import pytest

from claimledger.ops.local import conda
from claimledger.ops.local.cache import DownloadError, cached
from claimledger.ops.local.kafka_jars import kafka_classpath
from claimledger.ops.local.programs import JAVA, MAVEN, REDIS


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("program", "says", "good"),
    [
        (JAVA, 'openjdk version "17.0.15" 2025-04-15', True),
        (JAVA, 'openjdk version "25" 2025-09-16', True),
        (JAVA, 'java version "1.8.0_402"', False),
        (JAVA, "Unable to locate a Java Runtime.", False),
        (MAVEN, "Apache Maven 3.8.7", True),
        (MAVEN, "Apache Maven 3.5.4", False),
        (REDIS, "Redis server v=7.0.15 sha=00000000:0", True),
        (REDIS, "Redis server v=5.0.7 sha=00000000:0", False),
    ],
)
def test_a_program_on_path_is_used_only_if_new_enough(on_path, monkeypatch, program, says, good):
    monkeypatch.setattr(conda, "install", lambda spec: Path("/conda"))
    script = on_path(program.name, f"echo '{says}' >&2")
    assert program.find() == (script if good else Path("/conda", program.name))


def test_a_failed_download_says_what_failed_and_what_to_do(on_path):
    on_path("mvn", 'echo "Apache Maven 3.9.9"; echo "[ERROR] no route to the mirror"; exit 1')
    with pytest.raises(DownloadError, match=r"(?s)Apache Kafka.*no route to the mirror.*CLAIMLEDGER_KAFKA"):
        kafka_classpath()


def test_a_failed_conda_install_is_a_download_error(on_path, monkeypatch):
    async def offline(*arguments, **options):
        raise RuntimeError("no route to the channel")

    monkeypatch.setattr(conda.rattler, "solve", offline)
    with pytest.raises(DownloadError, match=r"(?s)redis-server from conda-forge.*no route.*CLAIMLEDGER_REDIS"):
        conda.install("redis-server")


def test_half_a_download_is_never_used(on_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("thing", interrupted)
    folder = cached("thing", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]
    assert cached("thing", interrupted) == folder
