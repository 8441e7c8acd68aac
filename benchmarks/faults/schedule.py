"""Every fault by name, and the order in which a seed puts them."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from faults import of_inputs, of_services, of_workers
from faults.world import World

FAULTS: dict[str, Callable[[World], str]] = {
    "kill-worker": of_workers.kill,
    **{f"kill-join-before-{step}": partial(of_workers.kill_before, "join", step) for step in of_workers.STEPS},
    "kill-reconciler-before-publish": partial(of_workers.kill_before, "reconcile", "publish"),
    "kill-reconciler-before-forget": partial(of_workers.kill_before, "reconcile", "forget"),
    "terminate-worker": of_workers.terminate,
    "third-worker": of_workers.third_worker,
    "pause-join": partial(of_workers.pause, "join"),
    "pause-reconciler": partial(of_workers.pause, "reconcile"),
    "kill-kafka": of_services.kill_kafka,
    "kill-redis": of_services.kill_redis,
    "empty-redis": of_services.empty_redis,
    "kill-while-rebuilding": of_services.kill_while_rebuilding,
    "restore-redis": of_services.restore_redis,
    "fill-redis": of_services.fill_redis,
    "delete-ledger": of_services.delete_ledger,
    "kill-ledger": of_services.kill_ledger,
    "abort-transaction": of_inputs.abort_transaction,
    "poison-decoding": of_inputs.poison_decoding,
    "poison-verifying": of_inputs.poison_verifying,
}


def schedule(seed: int, names: Sequence[str]) -> list[str]:
    """Deleting the ledger would repair whatever killing its writer had done, so it comes first of the two."""
    order = Random(seed).sample(list(names), len(names))
    if {"delete-ledger", "kill-ledger"} <= set(order):
        first, second = sorted(map(order.index, ("delete-ledger", "kill-ledger")))
        order[first], order[second] = "delete-ledger", "kill-ledger"
    return order
