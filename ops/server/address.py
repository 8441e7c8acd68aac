"""How a command finds the `serve` of its home."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_FILE = "serve.url"


@contextmanager
def announced(home: Path, url: str) -> Iterator[None]:
    """The file counts only while it is locked, so an address that a killed `serve` left behind is never called."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(home / _FILE, "a", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        file.truncate(0)
        print(url, file=file, flush=True)
        yield


def running_serve(home: Path) -> str | None:
    with suppress(FileNotFoundError), open(home / _FILE, encoding="utf-8") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return file.read().strip() or None
    return None
