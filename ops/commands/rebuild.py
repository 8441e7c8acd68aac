"""`claimledger rebuild`"""

import logging
import time
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from claimledger.ops.options import home_option
from claimledger.ops.server.client import ApiClient, open_ledger
from claimledger.ops.terminal import counted, progress, say, warn
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.topics import TOPICS
from claimledger.streams import worker
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings

if TYPE_CHECKING:
    from claimledger.ops.server.backend import Backend

_PATIENCE_SECONDS: Final = 30
"""How long running workers get to show that they are replaying."""


@click.command("rebuild")
@click.option("--only", type=click.Choice(["redis", "clickhouse"]), help="Leave the other as it is.")
@click.option("--accept-loss", is_flag=True, help="Go on although retention has removed events that are needed.")
@home_option
def command(only: str | None, accept_loss: bool, home: Path | None) -> None:
    """Make Redis and ClickHouse again from the topics.

    Published verdicts are loaded, not judged again. Workers and `serve` may keep running. If retention has removed
    events that are needed, it says so and touches nothing.
    """
    settings = Settings.load(home)
    broker = Broker(settings)
    broker.partitions(TOPICS)  # with the wrong cluster or prefix, there would be nothing to rebuild from
    with ExitStack() as stack:
        ledger = None if only == "redis" else stack.enter_context(open_ledger(settings, catch_up=False))
        losses = [f"{counted(each.events, 'event')} of {each.topic}" for each in ledger.losses()] if ledger else []
        if only != "clickhouse":
            losses += [f"events of {partition} that the workers need" for partition in worker.retention_gaps(broker)]
        if losses and not accept_loss:
            raise ClaimledgerError(
                f"nothing was touched, since retention or a deletion has removed {'; '.join(losses)}. "
                "--accept-loss rebuilds from what is left"
            )
        if losses:
            warn(f"going on without {'; '.join(losses)}")
        if only != "clickhouse":
            _rebuild_redis(broker)
        if ledger:
            _rebuild_ledger(ledger, broker)


def _rebuild_redis(broker: Broker) -> None:
    logging.getLogger("claimledger.streams").setLevel(logging.ERROR)  # to a worker, a rebuild is worth a warning
    with progress("Redis: loading what was published", None):
        worker.rebuild(broker)
    left = total = worker.left_to_replay(broker)
    give_up = time.monotonic() + _PATIENCE_SECONDS if worker.any_running(broker.settings) else 0
    with progress("Redis: the workers are replaying", total) as update:
        while left and time.monotonic() < give_up:
            time.sleep(0.3)
            if (still := worker.left_to_replay(broker)) < left:
                left, give_up = still, time.monotonic() + _PATIENCE_SECONDS
                update(total - left)
    if left:
        say(f"Redis: what was published is loaded. The next worker to run replays {counted(left, 'event')}.")
    else:
        say("Redis is rebuilt.")


def _rebuild_ledger(ledger: "ApiClient | Backend", broker: Broker) -> None:
    total = sum(broker.ends(TOPICS).values()) - sum(broker.starts(TOPICS).values())
    with progress("ClickHouse: storing every event", total) as update:
        ledger.rebuild(lambda left: update(max(0, total - left)))
    say(f"ClickHouse is rebuilt from {counted(total, 'event')}.")
