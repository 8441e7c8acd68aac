"""`python -m faults.hooked BROKEN worker|serve ...` runs the command with traps patched in, since it has no hooks.

BROKEN names a wrong commit order, or is `-`.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from claimledger.ops.cli import cli
from claimledger.schemas.codec import Codec
from claimledger.streams.settings import Settings
from faults.broken_orders import BROKEN_ORDERS
from faults.traps import ENDS_DECODING, ENDS_VERIFYING, Traps

LEASE_SECONDS = 3


def before(owner: object, name: str, hook: Callable[..., None]) -> None:
    original = getattr(owner, name)

    def hooked(*arguments: Any, **options: Any) -> Any:
        hook(*arguments, **options)
        return original(*arguments, **options)

    setattr(owner, name, hooked)


def hook_decoding(traps: Traps, command: str) -> None:
    marker = ENDS_DECODING.encode()

    def decoding(_codec: Codec, _what: object, value: bytes | None, *_: object) -> None:
        if value and marker in value:
            traps.spring(f"{command} decoding")

    for name in ("decode", "decode_as", "glance"):
        before(Codec, name, decoding)


def hook_commit_order(traps: Traps) -> None:
    """Points are named like `join before publish`. Only a batch with an answer or a report to lose reaches them."""
    from claimledger.streams.engine.runner import Runner
    from claimledger.streams.join.verdicts import Job
    from claimledger.streams.kafka import Sender

    batch = threading.local()  # each agent has a thread of its own

    def applied(runner: Runner, items: list[Any]) -> Any:
        batch.agent = None
        if items:
            traps.reach(f"{runner.agent.name} before apply")
        entry = apply(runner, items)
        if any(not isinstance(job, Job) or job.decision.reason == "answer" for job in entry.jobs):
            batch.agent = runner.agent.name
        return entry

    def reach(step: str, *_: object) -> None:
        if agent := getattr(batch, "agent", None):
            traps.reach(f"{agent} before {step}")

    apply, Runner.apply = Runner.apply, applied
    for owner, step in ((Runner, "publish"), (Sender, "flush"), (Runner, "forget"), (Runner, "commit")):
        before(owner, step, partial(reach, step))


def hook_worker(traps: Traps) -> None:
    from claimledger.streams.engine import lease
    from claimledger.streams.join.agent import Join
    from claimledger.validators import pairs

    def verifying(_procedure: object, payload: str, *_: object) -> None:
        if ENDS_VERIFYING in payload:
            traps.spring("worker verifying")

    def recovering(agent: Join, since: int) -> Iterator[Any]:
        for changes in recover(agent, since):
            yield changes
            traps.reach("join rebuilding")

    hook_commit_order(traps)
    before(pairs, "verify", verifying)
    recover, Join.recover = Join.recover, recovering
    lease._MILLISECONDS = LEASE_SECONDS * 1000  # takeovers come sooner, and two holders overlap more often


def hook_ledger(traps: Traps) -> None:
    """Its point lies after some of a batch's tables are written, and before its verdicts are."""
    from claimledger.ledger.database import Database
    from claimledger.ledger.store import Store

    written: list[str] = []

    def inserting(_database: Database, table: str, *_: object) -> None:
        if table == "verdicts" and written:
            traps.reach("ledger in mid-batch")
        written.append(table)

    before(Store, "add", lambda *_: written.clear())
    before(Database, "insert", inserting)


def main(broken: str, command: str, *arguments: str) -> None:
    traps = Traps(Settings.load().home)
    if broken != "-":
        BROKEN_ORDERS[broken]()
    hook_decoding(traps, command)
    {"worker": hook_worker, "serve": hook_ledger}[command](traps)
    cli([command, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
