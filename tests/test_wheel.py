"""What `pip install` gives a user is all that is in the five folders."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from services import environment

ROOT = Path(__file__).parent.parent
FOLDERS = ("schemas", "validators", "streams", "ledger", "ops")
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")

LOAD_EVERY_COMMAND = """
import sys
from claimledger.ops.cli import cli

for arguments in (["--help"], ["procedure", "--help"]):
    cli(arguments, standalone_mode=False)
for name, module in list(sys.modules.items()):
    if name.startswith("claimledger."):
        assert module.__file__.startswith(sys.argv[1]), module
"""


def files_in(folder):
    files = (path for name in FOLDERS for path in (folder / name).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)) for path in files if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    """A folder with a copy of the source, and what a wheel built from that copy installs."""
    folder = tmp_path_factory.mktemp("wheel")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / "source" / name, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder / "source")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, folder / "source"], check=True)
    [wheel] = folder.glob("*.whl")
    subprocess.run([*PIP, "install", "--no-deps", "--no-compile", "--target", folder / "site", wheel], check=True)
    return folder


def test_every_source_and_data_file_is_installed(outside):
    assert files_in(outside / "site" / "claimledger") == files_in(outside / "source") != set()


def test_no_bare_folder_is_installed(outside):
    names = {path.name for path in (outside / "site").iterdir() if path.suffix != ".dist-info"}
    assert names == {"bin", "claimledger"}


def test_every_command_loads_outside_the_checkout(outside):
    site = str(outside / "site")
    done = subprocess.run(
        [sys.executable, "-P", "-c", LOAD_EVERY_COMMAND, site],
        cwd=outside,
        env=environment(PYTHONPATH=site),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "demo" in done.stdout
