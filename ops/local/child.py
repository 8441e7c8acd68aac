"""A child process that cannot outlive this one."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from claimledger.ops.local.watchdog import Watchdog


class Child:
    """Starts at once, in a session of its own, so that Ctrl-C reaches us alone and we choose the order of stopping."""

    def __init__(self, command: Sequence[str | Path], log: Path, environment: Mapping[str, str] | None = None) -> None:
        log.parent.mkdir(parents=True, exist_ok=True)
        with open(log, "ab") as output:
            self._log, self._log_start = log, output.tell()
            self._process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        self.pid = self._process.pid
        self._watchdog = Watchdog("kill", "-s", "KILL", "--", f"-{self.pid}")

    @property
    def exit_code(self) -> int | None:
        """None while it runs; negative if a signal ended it."""
        return self._process.poll()

    def stop(self, patience: float = 30) -> None:
        """Ask it to end, and kill it if it has not after `patience` seconds."""
        self._process.terminate()
        self._process.send_signal(signal.SIGCONT)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        finally:
            self.kill()

    def kill(self) -> None:
        """`kill -9` it and whatever it started. Blocks until it is gone; safe to repeat."""
        if self._watchdog.armed:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._watchdog.dismiss()
        self._process.wait()

    def last_words(self, lines: int = 8) -> str:
        """The end of what it wrote, without the frames of Java stack traces."""
        with open(self._log, "rb") as log:
            log.seek(max(self._log_start, self._log.stat().st_size - 50_000))
            written = log.read().decode(errors="replace").splitlines()
        return "\n".join([line for line in written if not line.startswith("\t")][-lines:])
