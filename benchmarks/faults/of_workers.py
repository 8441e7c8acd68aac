"""Faults of the workers. Each makes sure that it happened, and returns what it saw."""

import os
import signal

from faults.world import OUTAGE_SECONDS, World, require

STEPS = ("apply", "publish", "flush", "forget", "commit")
"""The commit order after decoding. `flush` lies within `publish`: outputs are queued, and not all acknowledged."""


def kill(world: World) -> str:
    name = world.random.choice(world.fleet.workers)
    world.until_healthy(name)
    child = world.fleet.members[name].child
    child.kill()
    require(child.exit_code == -signal.SIGKILL, f"{name} was killed")
    return f"killed {name}"


def kill_before(agent: str, step: str, world: World) -> str:
    point = f"{agent} before {step}"
    earlier = len(world.traps.caught(point))
    world.traps.set(point)
    return f"process {world.until_caught(point, earlier + 1)[-1]} died there"


def terminate(world: World) -> str:
    name = world.random.choice(world.fleet.workers)
    for _ in range(10):  # an event that ends processes may get to it first
        world.until_healthy(name)
        deaths = world.traps.caught("worker decoding")
        status = world.fleet.stop(name)
        world.fleet.start(name, "worker")
        if world.traps.caught("worker decoding") == deaths:
            break
    require(status == 0, f"{name} ended with status 0 on SIGTERM, not {status}")
    return f"{name} ended with status 0"


def third_worker(world: World) -> str:
    world.fleet.start("worker-3", "worker")
    world.until_healthy(*world.fleet.workers)
    world.until(lambda: world.members_with_partitions() == 3, "three workers to share the partitions")
    world.until_joined()
    world.fleet.stop("worker-3")
    return "three workers shared the partitions"


def pause(agent: str, world: World) -> str:
    """It wakes in mid-batch, believing that it still has its partitions."""
    world.until_healthy(*world.fleet.workers)
    point = f"{agent} before {world.random.choice(STEPS)}"
    earlier = len(world.traps.caught(point))
    world.traps.set(point, signal.SIGSTOP)
    pid = world.until_caught(point, earlier + 1)[-1]
    world.wait(OUTAGE_SECONDS)
    world.until(lambda: world.members_with_partitions() == 1, "the group to drop the paused worker")
    world.until_joined()
    os.kill(pid, signal.SIGCONT)
    world.until(lambda: world.members_with_partitions() == 2, "the paused worker to come back")
    return f"paused at `{point}`, dropped by the group, and came back"
