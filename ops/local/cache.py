"""The user's cache, where downloaded programs are kept and shared by every home."""

import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from claimledger.schemas.errors import ClaimledgerError


class DownloadError(ClaimledgerError):
    """A program could not be fetched. The message says which, why, and how to do without it."""

    def __init__(self, what: str, cause: str) -> None:
        self.summary = f"could not fetch {what}"
        super().__init__(
            f"{self.summary}:\n{cause}\n"
            "Check the network or proxy and try again, or point at services that you already run:\n"
            "  export CLAIMLEDGER_KAFKA=host:9092 CLAIMLEDGER_REDIS=redis://host:6379/0"
        )


def cache_directory() -> Path:
    """`$XDG_CACHE_HOME/claimledger`, or `~/.cache/claimledger`."""
    return (Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "claimledger").absolute()


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`, which `fill` has filled once.

    Blocks while another process fills it. What an interrupted `fill` left is thrown away, never used.
    """
    folder = cache_directory() / name
    complete = folder / ".complete"
    if complete.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(folder.parent / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            complete.touch()
    return folder
