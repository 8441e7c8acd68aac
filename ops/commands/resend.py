"""`claimledger resend`."""

from pathlib import Path
from typing import BinaryIO

import click

from claimledger.ops.options import home_option
from claimledger.ops.terminal import say
from claimledger.schemas.limits import MAX_EVENT_BYTES
from claimledger.schemas.position import Position
from claimledger.streams.kafka import Broker
from claimledger.streams.resend import original, resend
from claimledger.streams.settings import Settings


@click.command("resend")
@home_option
@click.argument("position")
@click.option("--file", type=click.File("rb"), help="The corrected event, as JSON or Avro; - is standard input.")
@click.option("--show", is_flag=True, help="Write the original to standard output, to correct it, and send nothing.")
def command(home: Path | None, position: str, file: BinaryIO | None, show: bool) -> None:
    """Send an event again, corrected or as it was, which closes its finding.

    POSITION is the TOPIC:PARTITION:OFFSET that the finding names. Without --file the same bytes are sent: use that
    once they can be read (say, after setting the Schema Registry), or to pick which of two conflicting events holds.
    """
    broker, at = Broker(Settings.load(home)), Position.parse(position)
    if show:
        click.get_binary_stream("stdout").write(original(broker, at))
        return
    resend(broker, at, file.read(4 * MAX_EVENT_BYTES) if file else None)
    say(f"Sent again on {at.topic}, in place of {at}.")
