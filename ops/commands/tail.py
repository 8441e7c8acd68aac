"""`claimledger tail`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from claimledger.ops.options import home_option
from claimledger.ops.terminal import print_json
from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker, Message, Reader
from claimledger.streams.settings import Settings


@click.command("tail")
@home_option
@click.argument("topic", type=click.Choice(list(TOPICS)), metavar="TOPIC")
@click.option("--from-beginning", is_flag=True, help="Start at the oldest event, not at the end.")
@click.option("--to-end", is_flag=True, help="Stop at what was the end when it started.")
def command(home: Path | None, topic: str, from_beginning: bool, to_end: bool) -> None:
    """Print a topic's events as JSON lines, each with its `position`.

    TOPIC has no prefix: runs, records, responses, procedures, reviews, acknowledgements, verified,
    requires-investigation, reconciliation or review-outcomes. `records` shows whole payloads, withheld fields too.
    """
    broker = Broker(Settings.load(home))
    with Reader(broker) as reader:
        ends = broker.ends([topic])
        starts = broker.starts([topic]) if from_beginning else ends
        try:
            for batch in reader.read(starts, ends) if to_end else _for_ever(reader, starts):
                for message in batch:
                    print_json(_shown(broker, message) | {"position": message.place})
                sys.stdout.flush()
        except KeyboardInterrupt:
            return


def _for_ever(reader: Reader, starts: dict[tuple[str, int], int]) -> Iterator[list[Message]]:
    reader.assign(starts)
    while True:
        yield reader.poll()


def _shown(broker: Broker, message: Message) -> dict[str, object]:
    try:
        return broker.codec.decode(message.topic, message.value).model_dump()
    except UnreadableError as error:
        return {"unreadable": str(error)}
