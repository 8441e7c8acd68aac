"""What the topics already say about a run, so that sending more of it makes no conflict."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Run
from claimledger.schemas.outputs import Reconciliation, VerdictEvent
from claimledger.streams.clock import milliseconds, now
from claimledger.streams.kafka import Broker, Message, Reader

EventT = TypeVar("EventT", Run, VerdictEvent, Reconciliation)


@dataclass(frozen=True)
class Declared:
    run: Run
    """Its first event."""
    at: int
    record_ids: set[str]


def declared_before(broker: Broker, run_id: str) -> Declared | None:
    """The run's declaration, if one came within the horizon."""
    declared = None
    with Reader(broker) as reader:
        for batch in reader.read(broker.offsets_at(["runs"], horizon_start(broker)), broker.ends(["runs"])):
            for message, run in events_of_run(broker, Run, batch, run_id):
                declared = declared or Declared(run, message.timestamp, set())
                declared.record_ids.update(run.record_ids or ())
    return declared


def horizon_start(broker: Broker) -> int:
    return now() - milliseconds(broker.settings.horizon_seconds)


def events_of_run(
    broker: Broker, model: type[EventT], messages: list[Message], run_id: str
) -> Iterator[tuple[Message, EventT]]:
    """Those of the messages that belong to the run. What is unreadable is the workers' to report."""
    needle = run_id.encode()
    for message in messages:
        # Avro holds the id as it is. JSON may have escaped it.
        if message.value and (needle in message.value or message.value.lstrip().startswith(b"{")):
            try:
                event = broker.codec.decode_as(model, message.value)
            except UnreadableError:
                continue
            if event.run_id == run_id:
                yield message, event
