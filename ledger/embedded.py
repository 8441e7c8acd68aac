"""The folder of the embedded engine, which only one process may have open."""

import fcntl
import os
import time
from pathlib import Path

from claimledger.schemas.errors import ClaimledgerError


class LedgerInUseError(ClaimledgerError):
    """Another process has the embedded ledger open."""


class EmbeddedFolder:
    """Holds `ledger/` in the home until `close`. The lock lies beside it, so deleting the folder does not free it."""

    def __init__(self, home: Path, wait_seconds: float) -> None:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path = home / "ledger"
        self._lock = open(home / "ledger.lock", "a+", encoding="ascii")  # noqa: SIM115
        self._pin: int | None = None
        give_up = time.monotonic() + wait_seconds
        while not self._try_to_lock():
            if time.monotonic() >= give_up:
                self._lock.seek(0)
                holder = self._lock.read().strip()
                self._lock.close()
                raise LedgerInUseError(
                    f"the ledger in {self.path} is open in another process (pid {holder}), and the embedded engine "
                    "allows only one. Stop that process, or set CLAIMLEDGER_CLICKHOUSE to a server"
                )
            time.sleep(0.1)
        self._lock.truncate(0)
        print(os.getpid(), file=self._lock, flush=True)
        self.pin()

    def _try_to_lock(self) -> bool:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def pin(self) -> None:
        """Makes the folder and keeps it open, so that no other can take its inode and pass for it."""
        if self._pin is not None:
            os.close(self._pin)
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._pin = os.open(self.path, os.O_RDONLY)
        self._had_tables = False

    def replaced(self) -> bool:
        """Whether the folder has been deleted, emptied or swapped since `pin`."""
        try:
            same = self._pin is not None and os.path.samestat(os.fstat(self._pin), self.path.stat())
        except FileNotFoundError:
            return True
        had_tables, self._had_tables = self._had_tables, (self.path / "metadata").exists()
        return not same or (had_tables and not self._had_tables)

    def close(self) -> None:
        if self._pin is not None:
            os.close(self._pin)
            self._pin = None
        self._lock.close()
