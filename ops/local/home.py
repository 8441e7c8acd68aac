"""A home while `up` runs in it: one `up` at a time, and a `services.json` that exists only while it is true."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from claimledger.ops.local.watchdog import Watchdog
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.settings import Settings

_SHARED_SETTINGS = {"kafka", "redis", "prefix", "deadline_seconds", "window_seconds", "horizon_seconds"}


@contextmanager
def occupied(home: Path) -> Iterator[None]:
    """Holds the home, or raises ClaimledgerError if another process does. Load settings only after entering."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(home / "up.lock", "a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            holder = (home / "up.lock").read_text().strip()
            raise ClaimledgerError(
                f"the home {home} is already running (process {holder}): stop that, or choose another --home"
            ) from None
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        (home / "services.json").unlink(missing_ok=True)  # left by a power cut
        yield


@contextmanager
def announced(settings: Settings) -> Iterator[None]:
    """Writes `services.json` whole, for its owner's eyes only, and removes it afterwards."""
    file, draft = settings.home / "services.json", settings.home / "services.json.new"
    services = settings.model_dump(include=_SHARED_SETTINGS) | {"console": settings.console_url}
    watchdog = Watchdog("rm", "-f", str(file))
    try:
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(services, indent=2) + "\n")
        draft.replace(file)
        yield
    finally:
        file.unlink(missing_ok=True)
        watchdog.dismiss()
