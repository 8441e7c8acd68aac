"""Time, as epoch milliseconds. Decisions take it as an argument; only their shells ask."""

import time


def now() -> int:
    return time.time_ns() // 1_000_000


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)
