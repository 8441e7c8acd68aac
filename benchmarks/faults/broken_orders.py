"""Wrong commit orders. Each works until a process dies, and exists to show that the checker can fail."""

from collections.abc import Callable
from typing import Any


def _reorder_worker(*steps: str) -> None:
    from claimledger.streams.engine.runner import Runner

    def process(runner: Runner, batch: list[Any]) -> None:
        with runner._waiting_out_outages():
            entry = runner.apply(runner.decode(batch))
            for step in steps:
                runner.commit() if step == "commit" else getattr(runner, step)(entry)
            runner.outage = None

    Runner.process = process


def _checkpoint_before_insert() -> None:
    from claimledger.ledger.writer import Writer

    def write(writer: Writer, messages: Any, ends: Any, *_: object) -> None:
        writer._move_on(ends)
        writer._store.add(messages)

    Writer._write = write


BROKEN_ORDERS: dict[str, Callable[[], None]] = {
    "forget-before-publish": lambda: _reorder_worker("forget", "publish", "commit"),
    "commit-before-publish": lambda: _reorder_worker("commit", "publish", "forget"),
    "checkpoint-before-insert": _checkpoint_before_insert,
}
