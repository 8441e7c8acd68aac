import os
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
sys.path.append(str(BENCHMARKS))


@pytest.fixture
def script():
    """Runs a script of benchmarks/, which starts services of its own. What it printed is shown on failure."""

    def run(name, *arguments):
        done = subprocess.run(
            [sys.executable, "-X", "faulthandler", BENCHMARKS / name, *map(str, arguments)],
            env={name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"},
            capture_output=True,
            text=True,
            timeout=1800,
        )
        print(done.stdout, done.stderr)
        return done

    return run
