"""Helpers for tests that use real services or run the command line. The fixtures are in conftest.py."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import redis
from confluent_kafka.admin import AdminClient

from claimledger.ops.local.child import Child

CLAIMLEDGER = [sys.executable, "-P", "-m", "claimledger.ops"]


def eventually(condition, timeout=90, interval=0.2, what=None):
    """Poll until `condition()` returns something true, and return that. An AssertionError counts as not yet."""
    give_up = time.monotonic() + timeout
    while True:
        try:
            if last := condition():
                return last
        except AssertionError as error:
            last = error
        if time.monotonic() > give_up:
            raise AssertionError(f"waited {timeout} s for {what or condition.__qualname__}; last saw {last!r}")
        time.sleep(interval)


def environment(settings=None, **more):
    """This process's environment, with `settings` in place of any that the developer has set."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CLAIMLEDGER_")}
    return {**inherited, **(settings.environment() if settings else {}), **more}


def run_command(settings, *arguments, expect=0, input=None, timeout=180, env=None):
    """Run `claimledger ARGUMENTS` to its end. Fails unless it exits with `expect`; None takes any status."""
    done = subprocess.run(
        [*CLAIMLEDGER, *map(str, arguments)],
        env=environment(settings, **(env or {})),
        input=input or "",
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert expect in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def start_command(settings, *arguments, log, env=None):
    """Start `claimledger ARGUMENTS`, writing to the file `log`. It cannot outlive the test session."""
    return Child([*CLAIMLEDGER, *map(str, arguments)], log, environment(settings, **(env or {})))


@contextmanager
def running(settings, *arguments, env=None):
    """`with running(settings, "worker") as child:`. The end of its log is printed, for pytest to show on failure."""
    child = start_command(settings, *arguments, log=settings.home / f"{arguments[0]}.log", env=env)
    try:
        yield child
    finally:
        child.stop()
        print(f"--- claimledger {arguments[0]}\n{child.last_words(40)}")


def forget(kafka, redis_url, prefix):
    """Delete the topics and Redis keys whose names start with `prefix`."""
    admin = AdminClient({"bootstrap.servers": kafka, "log_level": 0})
    if topics := [name for name in admin.list_topics(timeout=60).topics if name.startswith(prefix)]:
        for deletion in admin.delete_topics(topics, request_timeout=60).values():
            deletion.result()
    with redis.Redis.from_url(redis_url) as client:
        keys = list(client.scan_iter(match=f"*{prefix}*", count=10_000))
        for start in range(0, len(keys), 1000):
            client.unlink(*keys[start : start + 1000])
