"""`claimledger worker`."""

import asyncio
import gc
import logging
import os
import signal
from pathlib import Path

import click

from claimledger.ops import logs
from claimledger.ops.options import home_option
from claimledger.ops.worker_status import serve_status
from claimledger.schemas.errors import OutageError
from claimledger.streams.engine import app
from claimledger.streams.engine.runner import Runner
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings
from claimledger.streams.worker import AGENTS

log = logging.getLogger(__name__)


@click.command("worker")
@home_option
@click.option("--host", default="127.0.0.1", show_default=True, help="Where /metrics and /healthz listen.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="Their port. Default: a free one, which is logged."
)
def command(home: Path | None, host: str, port: int) -> None:
    """Join, verify, reconcile and take reviews, until stopped. Run as many as you like."""
    settings = Settings.load(home)
    settings.require("redis")
    logs.configure(logs.secrets_in(settings))
    broker = Broker(settings)
    runners: list[Runner] = []
    log.info("worker started", extra={"port": serve_status(host, port, runners)})
    asyncio.run(_work(broker, runners))


async def _work(broker: Broker, runners: list[Runner]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    while not await _topics_exist(broker):
        if stop.is_set():
            return
    runners += [Runner(kind(broker)) for kind in AGENTS]
    gc.freeze()
    gc.set_threshold(50_000)  # a batch makes many objects and no cycles, so collecting in the middle finds nothing
    status = 0
    try:
        await app.run(runners, stop)
    except Exception:
        log.exception("the worker is ending; nothing unfinished was committed")
        status = 1
    logging.shutdown()
    os._exit(status)  # a thread may be waiting for a service that is away


async def _topics_exist(broker: Broker) -> bool:
    try:
        await asyncio.to_thread(broker.ensure_topics)
    except OutageError as error:
        log.warning("waiting: %s", error)
        await asyncio.sleep(1)
        return False
    return True
