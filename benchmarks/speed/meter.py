"""Wall time, CPU and memory of a program, with the CPU of the services beneath it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
from rig.stack import Stack, wait_for

from claimledger.ops.local.child import Child


@dataclass(frozen=True)
class Reading:
    """CPU is in microseconds a pair, user and system together."""

    name: str
    pairs: int
    pairs_per_second: float
    cpu: float
    redis_cpu: float
    broker_cpu: float
    peak_megabytes: float
    """Of the largest process."""


def measure(
    name: str, pairs: int, stack: Stack, home: Path, children: Sequence[Child], finished: Callable[[], bool]
) -> Reading:
    """From the program's first input until `finished`. Kills the children afterwards."""
    programs = [psutil.Process(child.pid) for child in children]
    groups = [programs, [psutil.Process(stack.redis.child.pid)], [psutil.Process(stack.kafka.child.pid)]]
    peak = 0

    def while_alive(condition: Callable[[], bool]) -> bool:
        nonlocal peak
        for child in children:
            if child.exit_code is not None:
                raise RuntimeError(f"{name} ended with status {child.exit_code}:\n{child.last_words(20)}")
        peak = max(peak, *(program.memory_info().rss for program in programs))
        return condition()

    try:
        wait_for(lambda: while_alive((home / "began").exists), f"{name} to start", interval=0.01)
        began, before = time.monotonic(), list(map(_cpu_seconds, groups))
        wait_for(lambda: while_alive(finished), f"{name} to finish", seconds=180 + pairs / 20, interval=0.2)
        seconds, after = time.monotonic() - began, list(map(_cpu_seconds, groups))
    finally:
        for child in children:
            child.kill()
        (home / "began").unlink(missing_ok=True)
    cpu, redis_cpu, broker_cpu = ((end - start) / pairs * 1e6 for start, end in zip(before, after, strict=True))
    return Reading(name, pairs, pairs / seconds, cpu, redis_cpu, broker_cpu, peak / 1e6)


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    """With children, since Redis forks to rewrite its log."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)
