"""One chaos run, from the first pair to the evidence."""

import math
import time
from collections.abc import Sequence
from contextlib import closing

import httpx
from checker import from_ledger, from_topics
from checker.evidence import Evidence, Sent
from rig.avro import RECONCILIATION

from claimledger.ops.auth.local import local_token
from faults.of_inputs import abort_transaction
from faults.schedule import FAULTS
from faults.world import DEADLINE_SECONDS, World


def play(world: World, pairs: int, faults: Sequence[str]) -> Evidence:
    """Each fault gets its share of the pairs, and strikes while they arrive. The next waits only for the join."""
    began = time.monotonic()
    for name, command in (("worker-1", "worker"), ("worker-2", "worker"), ("serve", "serve")):
        world.fleet.start(name, command)
    world.until_healthy(*world.fleet.members)
    world.feeder.start()
    world.wait(1)
    for name in faults:
        world.feeder.order(math.ceil(pairs / len(faults)))
        world.wait(world.random.uniform(0.3, 1 if pairs < 10_000 else 3))
        print(f"{time.monotonic() - began:5.0f} s  {name}: ", end="", flush=True)
        print(FAULTS[name](world), flush=True)
        world.until_joined()
    _settle(world, ends_in_abort="abort-transaction" in faults)
    print(f"{time.monotonic() - began:5.0f} s  settled, after {world.fleet.restarts} restarts", flush=True)
    return _gather(world)


def _settle(world: World, *, ends_in_abort: bool) -> None:
    """Deadlines are judged in order, so once a last run has its timeout and its gap, so has every run before it."""
    world.feeder.stop()
    world.until(lambda: not world.feeder.is_alive(), "the feeder to finish")
    world.feeder.flush()
    run_id, key = world.feeder.send_last_run()
    if ends_in_abort:
        abort_transaction(world, open_seconds=0)  # no event follows its markers
    awaited = {"timeout", "gap"}
    with closing(world.topics.consumer("requires-investigation", "reconciliation")) as consumer:

        def reported() -> bool:
            for message in consumer.consume(10_000, 0):
                if not message.error() and message.key() == key.encode():
                    awaited.discard("timeout")
                elif not message.error() and message.topic().endswith("reconciliation"):
                    report = RECONCILIATION.decode(message.value())
                    if (report["run_id"], report["state"]) == (run_id, "gap"):
                        awaited.discard("gap")
            return not awaited

        world.until(reported, "the last run's timeout and gap")
    world.until_healthy(*world.fleet.workers)
    for name in world.fleet.workers:
        world.fleet.stop(name)


def _gather(world: World) -> Evidence:
    feeder, home = world.feeder, world.settings.home
    with httpx.Client(headers={"Authorization": f"Bearer {local_token(home)}"}, timeout=120, trust_env=False) as api:

        def written() -> bool:
            api.base_url = f"{world.fleet.members['serve'].url}/api"
            try:
                answer = api.get("/progress")
            except httpx.TransportError:
                return False
            return answer.is_success and answer.json()["behind"] == 0

        world.until(written, "the ledger to catch up")
        verdict_ids, runs = from_ledger.verdict_ids(api), from_ledger.runs(api)
    world.fleet.stop("serve")
    return Evidence(
        deadline=DEADLINE_SECONDS * 1000,
        sent=Sent(feeder.acknowledged, feeder.undecodable, feeder.unverifiable),
        runs=from_topics.runs(world.topics),
        pairs=from_topics.pairs(world.topics),
        verdicts=from_topics.verdicts(world.topics),
        reports=from_topics.reports(world.topics),
        commits=world.commits,
        ledger_verdict_ids=verdict_ids,
        ledger_runs=runs,
        ledger_inputs=from_ledger.inputs(home / "ledger"),
    )
