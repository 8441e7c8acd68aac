"""The limit on attempts to sign in with a password."""

import math
import threading
import time
from collections.abc import Callable
from typing import Final

PER_NAME: Final = 5
PER_ADDRESS: Final = 30
WINDOW_SECONDS: Final = 300


class Attempts:
    """An attempt counts as failed from its start until it succeeds, so parallel guesses gain nothing. Thread-safe."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._failed: list[tuple[float, str, str]] = []
        self._lock = threading.Lock()

    def begin(self, name: str, address: str) -> int:
        """0 if the attempt may go ahead; otherwise the seconds to wait. A refused attempt prolongs nothing."""
        with self._lock:
            now = self._now()
            self._failed = [each for each in self._failed if each[0] > now - WINDOW_SECONDS]
            by_name = [at for at, who, _ in self._failed if who == name]
            by_address = [at for at, _, where in self._failed if where == address]
            full = [times[0] for times, most in ((by_name, PER_NAME), (by_address, PER_ADDRESS)) if len(times) >= most]
            if full:
                return math.ceil(max(full) + WINDOW_SECONDS - now)
            self._failed.append((now, name, address))
            return 0

    def succeeded(self, name: str, address: str) -> None:
        """Forgets this person's own slips, but not guesses made from elsewhere or at other names."""
        with self._lock:
            self._failed = [each for each in self._failed if each[1:] != (name, address)]
