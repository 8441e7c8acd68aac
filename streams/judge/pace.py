"""When the next request may be sent. Times are seconds."""

import random
import threading
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Final

_LONGEST_BACKOFF: Final = 60.0


class Pace:
    """Spaces out the requests of all threads, and holds them all back when the server asks."""

    def __init__(self, requests_per_minute: float) -> None:
        self._gap = 60 / requests_per_minute
        self._next = float("-inf")
        self._lock = threading.Lock()

    def take_turn(self, now: float) -> float:
        """0 if the caller may send now; else how long to wait before asking again."""
        with self._lock:
            if now < self._next:
                return self._next - now
            self._next = now + self._gap
            return 0

    def hold_until(self, when: float) -> None:
        with self._lock:
            self._next = max(self._next, when)


def backoff(first: float, failures: int) -> float:
    """Doubles with each failure. The jitter keeps judges that failed together from coming back together."""
    return min(first * 2.0 ** (failures - 1), max(first, _LONGEST_BACKOFF)) * random.uniform(1, 1.25)


def retry_after(headers: Mapping[str, str], now: float) -> float | None:
    """The wait that a reply asks for. A date is measured against the server's own clock, if it gave the time."""
    value = headers.get("retry-after", "")
    try:
        return seconds if (seconds := float(value)) >= 0 else None
    except ValueError:
        when = _epoch(value)
    return None if when is None else max(0.0, when - (_epoch(headers.get("date", "")) or now))


def _epoch(http_date: str) -> float | None:
    try:
        when = parsedate_to_datetime(http_date)
        return when.replace(tzinfo=when.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
