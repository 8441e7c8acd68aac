"""`claimledger doctor`"""

import logging
import sys
from collections import Counter
from pathlib import Path

import click

from claimledger.ops.doctor import clickhouse, console, kafka, redis, registry
from claimledger.ops.logs import secrets_in, without_secrets
from claimledger.ops.options import home_option
from claimledger.ops.terminal import counted, say
from claimledger.streams.settings import Settings

_EXAMINATIONS = (kafka.examine, redis.examine, clickhouse.examine, registry.examine, console.examine)
_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command("doctor")
@home_option
def command(home: Path | None) -> None:
    """Check each connection, each topic's settings and Redis's eviction policy, and say what to change.

    It changes nothing. Exits with 1 if anything fails; warnings alone exit with 0.
    """
    settings = Settings.load(home)
    secrets = secrets_in(settings)
    logging.disable()  # libraries would repeat the errors, without hiding secrets
    levels: Counter[str] = Counter()
    for examine in _EXAMINATIONS:
        for result in examine(settings):
            levels[result.level] += 1
            say(
                f"{result.level:<4}  {result.subject}: {without_secrets(result.message, secrets)}",
                _COLOURS[result.level],
            )
            if result.fix:
                say(f"      fix: {result.fix}")
    say()
    say(f"{counted(levels['fail'], 'failure')}, {counted(levels['warn'], 'warning')}.", bold=True)
    sys.exit(1 if levels["fail"] else 0)
