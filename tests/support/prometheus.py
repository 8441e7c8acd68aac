"""Finds `prometheus` and `promtool`: on PATH, or else fetched into the cache, without root."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from claimledger.ops.local import conda
from claimledger.ops.local.cache import cached


def prometheus():
    return shutil.which("prometheus") or conda.install("prometheus") / "prometheus"


def promtool():
    """conda-forge's Prometheus lacks it, so it comes out of the system's own package."""
    if found := shutil.which("promtool"):
        return found
    assert shutil.which("apt-get"), "put promtool, which comes with Prometheus, on PATH"
    return cached("promtool", _unpack) / "promtool"


def _unpack(folder):
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "lists", "partial").mkdir(parents=True)
        apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={scratch}/lists", "-o", f"Dir::Cache={scratch}"]
        subprocess.run([*apt, "update"], check=True)
        if subprocess.run([*apt, "download", "promtool"], cwd=scratch).returncode:  # older releases have one package
            subprocess.run([*apt, "download", "prometheus"], cwd=scratch, check=True)
        subprocess.run(["dpkg-deb", "--extract", next(Path(scratch).glob("*.deb")), f"{scratch}/files"], check=True)
        folder.mkdir(exist_ok=True)
        shutil.copy(f"{scratch}/files/usr/bin/promtool", folder)
