"""`claimledger judge`: answer records with a model."""

import signal
import threading
from pathlib import Path
from typing import Any

import click

from claimledger.ops import logs
from claimledger.ops.judging import judge_options, model_options
from claimledger.ops.options import home_option
from claimledger.streams import Settings
from claimledger.streams.judge.agent import run_judge
from claimledger.streams.judge.model import Model
from claimledger.streams.kafka import Broker


@click.command()
@click.option("--procedure", "procedures", metavar="ID", multiple=True, help="Answer only these. Default: all.")
@model_options
@home_option
def command(home: Path | None, **flags: Any) -> None:
    """Prompt a model with each record, and publish its responses.

    A rejected answer goes back to the model with its findings, and a call that gives up is published as an error.
    Runs until interrupted; run as many as you like. Flags win over the [judge] table of the settings.
    """
    settings = Settings.load(home)
    options = judge_options(settings, flags)
    logs.configure([*logs.secrets_in(settings), *options.secrets])
    stop = threading.Event()
    model = Model(options, stop)
    for number in (signal.SIGINT, signal.SIGTERM):
        # From a thread, because the handler may have interrupted a wait that holds the event's own lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    run_judge(Broker(settings), model)
