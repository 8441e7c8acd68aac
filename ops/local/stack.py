"""Everything that `up` and `demo` run, started in order and stopped in reverse."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import click

from claimledger.ops.doctor import clickhouse as clickhouse_doctor
from claimledger.ops.doctor import redis as redis_doctor
from claimledger.ops.local.home import announced
from claimledger.ops.local.kafka import LocalKafka
from claimledger.ops.local.own_commands import OwnCommand
from claimledger.ops.local.ports import LOOPBACK, is_free, remembered_port
from claimledger.ops.local.redis import LocalRedis
from claimledger.ops.local.service import Service
from claimledger.ops.local.supervisor import Supervisor
from claimledger.ops.logs import secrets_in, without_secrets
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings


@dataclass(frozen=True)
class Stack:
    settings: Settings
    """With the address of every service filled in."""
    supervisor: Supervisor


@contextmanager
def running_stack(settings: Settings, console_port: int | None = None) -> Iterator[Stack]:
    """Yields once everything is ready. The caller occupies the home, and calls the supervisor while it waits."""
    home, supervisor = settings.home, Supervisor()
    _check(settings, console_port)

    with ExitStack() as stopping:

        def start(*services: Service) -> None:
            click.echo(f"Starting {' and '.join(service.name for service in services)} ...", err=True)
            for service in services:
                stopping.callback(service.stop)
                service.launch()
            for service in services:
                service.wait_until_ready()
                supervisor.watch(service)

        # 1. Whichever of Kafka and Redis the user has not brought.
        local: list[Service] = []
        if settings.kafka is None:
            local.append(kafka := LocalKafka(home / "kafka"))
            settings = settings.model_copy(update={"kafka": kafka.address})
        if settings.redis is None:
            local.append(redis := LocalRedis(home / "redis"))
            settings = settings.model_copy(update={"redis": redis.url})
        if local:
            start(*local)

        # 2. The topics.
        Broker(settings).ensure_topics()

        # 3. The agents, and the ledger with its console.
        console_port = console_port or remembered_port(home / "ports" / "serve")
        start(
            OwnCommand(settings, "worker", remembered_port(home / "ports" / "worker")),
            OwnCommand(settings, "serve", console_port),
        )

        # 4. Tell other commands where it all is. The children keep the user's own console_url, which may be a proxy.
        settings = settings.model_copy(update={"console_url": f"http://{LOOPBACK}:{console_port}"})
        with announced(settings):
            yield Stack(settings, supervisor)


def _check(settings: Settings, console_port: int | None) -> None:
    """Refuses at once what the children would wait out in silence, taking it for an outage."""
    if console_port and not is_free(console_port):
        raise ClaimledgerError(f"port {console_port} is in use, or not ours to open: choose another --port")
    if settings.kafka is None and settings.kafka_options.get("security.protocol", "plaintext").lower() != "plaintext":
        raise ClaimledgerError("kafka_options are set for a secured cluster, but no address is: set CLAIMLEDGER_KAFKA")
    for result in (*(redis_doctor.examine(settings) if settings.redis else ()), *clickhouse_doctor.examine(settings)):
        if result.level == "fail":
            why = without_secrets(result.message, secrets_in(settings))
            raise ClaimledgerError(f"{result.subject}: {why}\nfix: {result.fix}")
