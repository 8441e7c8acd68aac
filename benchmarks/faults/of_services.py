"""Faults of Kafka, Redis and the ledger. Each makes sure that it happened, and returns what it saw."""

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from claimledger.ops.local.service import Service
from faults.world import OUTAGE_SECONDS, World, require


@contextmanager
def _frozen(pid: int) -> Iterator[None]:
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def _kill_and_restart(world: World, service: Service) -> str:
    service.kill()
    require(service.child.exit_code == -signal.SIGKILL, f"{service.name} was killed")
    world.wait(OUTAGE_SECONDS)
    service.start()
    return f"{service.name} was away for over {OUTAGE_SECONDS} s"


def kill_kafka(world: World) -> str:
    seen = _kill_and_restart(world, world.stack.kafka)
    world.topics.reconnect()
    return seen


def kill_redis(world: World) -> str:
    return _kill_and_restart(world, world.stack.redis)


def empty_redis(world: World) -> str:
    keys = world.until(world.redis.dbsize, "Redis to hold something")
    world.redis.flushall()
    return f"{keys} keys were lost"


def kill_while_rebuilding(world: World) -> str:
    world.traps.set("join rebuilding")
    lost = empty_redis(world)
    return f"{lost}, and process {world.until_caught('join rebuilding')[0]} died loading them"


def restore_redis(world: World) -> str:
    server, snapshot = world.stack.redis, world.stack.folder / "redis-snapshot"
    world.redis.set("chaos-age", "old")
    with _frozen(server.child.pid):
        shutil.copytree(server.data, snapshot, ignore=shutil.ignore_patterns("temp-*"))
    world.redis.set("chaos-age", "new")
    seen = len(world.commits)
    world.until(lambda: len(world.commits) > seen + 3, "the join to move on from the snapshot")
    world.until_joined()
    server.kill()
    shutil.rmtree(server.data)
    snapshot.rename(server.data)
    server.start()
    require(world.redis.get("chaos-age") == b"old", "Redis went back to the snapshot")
    return f"Redis went back by at least {len(world.commits) - seen - 1} of the join's commits"


def fill_redis(world: World) -> str:
    """First at the edge, where some writes fit and some do not, and then far past it."""

    def refusals() -> int:
        return world.redis.info("errorstats").get("errorstat_OOM", {}).get("count", 0)

    used = world.redis.info("memory")["used_memory"]
    world.redis.config_set("maxmemory", used)
    world.wait(1)
    world.redis.config_set("maxmemory", used // 4)
    world.until(refusals, "Redis to refuse a write")
    world.wait(OUTAGE_SECONDS)
    world.redis.config_set("maxmemory", 0)
    return f"Redis refused {refusals()} writes"


def kill_ledger(world: World) -> str:
    world.traps.set("ledger in mid-batch")
    return f"process {world.until_caught('ledger in mid-batch')[0]} died between two of a batch's tables"


def delete_ledger(world: World) -> str:
    """Beneath the running writer."""
    folder = world.settings.home / "ledger"
    world.until_healthy("serve")
    with _frozen(world.fleet.members["serve"].child.pid):
        files = sum(len(names) for _, _, names in os.walk(folder))
        shutil.rmtree(folder)
    require(files, "the ledger had files")
    return f"{files} files were deleted"
