"""How the chaos run stops a process at an exact point: through files in the home."""

import os
import signal
from pathlib import Path

ENDS_DECODING = "ends-the-process-when-decoded"
ENDS_VERIFYING = "ends-the-process-when-verified"


class Traps:
    def __init__(self, home: Path) -> None:
        self._folder = home / "traps"
        self._folder.mkdir(exist_ok=True)
        self._log = self._folder / "sprung"
        self._log.touch()

    def set(self, point: str, sent: signal.Signals = signal.SIGKILL) -> None:
        """The next process to reach the point sends itself this signal."""
        (self._folder / f"{point}.{sent.name}").touch()

    def reach(self, point: str) -> None:
        for sent in (signal.SIGKILL, signal.SIGSTOP):
            try:
                (self._folder / f"{point}.{sent.name}").unlink()  # only one process can succeed
            except FileNotFoundError:
                continue
            self.spring(point, sent)

    def spring(self, point: str, sent: signal.Signals = signal.SIGKILL) -> None:
        with open(self._log, "a") as log:
            print(os.getpid(), point, file=log)
        os.kill(os.getpid(), sent)

    def caught(self, point: str) -> list[int]:
        """The ids of the processes that were stopped there."""
        lines = (line.partition(" ") for line in self._log.read_text().splitlines())
        return [int(pid) for pid, _, where in lines if where == point]
