"""Finds `java`, `mvn` and `redis-server`: on PATH when new enough, otherwise from conda-forge."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from claimledger.ops.local import conda


@dataclass(frozen=True)
class Program:
    name: str
    version_flag: str
    version_pattern: str
    oldest: tuple[int, ...]
    conda_spec: str

    def find(self) -> Path:
        """Where the program is. May download it, and raise `DownloadError`."""
        on_path = shutil.which(self.name)
        if on_path and self._version(on_path) >= self.oldest:
            return Path(on_path)
        return conda.install(self.conda_spec) / self.name

    def _version(self, path: str) -> tuple[int, ...]:
        """Empty, and so older than any, if the program does not run or does not say."""
        try:
            said = subprocess.run([path, self.version_flag], capture_output=True, errors="replace", timeout=60)
        except (OSError, subprocess.TimeoutExpired):
            return ()
        found = re.search(self.version_pattern + r"(\d+(?:\.\d+)*)", said.stdout + said.stderr)
        return tuple(map(int, found[1].split("."))) if found else ()


JAVA = Program("java", "-version", 'version "', (17,), "openjdk=21")
MAVEN = Program("mvn", "--version", "Apache Maven ", (3, 6, 3), "maven=3.9")
REDIS = Program("redis-server", "--version", " v=", (7,), "redis-server>=7")
