"""A run as the topics hold it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from claimledger.schemas.errors import ClaimledgerError, UnreadableError
from claimledger.schemas.inputs import Record, Response, Run
from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams.kafka import Broker, Message, Reader

RunEvent = Run | Record | Response | VerdictEvent | ReviewOutcome


@dataclass
class StoredRun:
    """Each table is by record id."""

    run_id: str
    declared: Run | None = None
    records: dict[str, Record] = field(default_factory=dict)
    responses: dict[str, Response] = field(default_factory=dict)
    """The highest attempt."""
    verdicts: dict[str, VerdictEvent] = field(default_factory=dict)
    """The one that stands."""
    reviews: dict[str, ReviewOutcome] = field(default_factory=dict)
    """The latest that was accepted."""

    def add(self, event: RunEvent) -> None:
        """Of conflicting events, the first counts."""
        if isinstance(event, Run):
            self.declared = self.declared or event
        elif isinstance(event, Record):
            self.records.setdefault(event.record_id, event)
        elif isinstance(event, Response):
            if event.attempt > self.responses.setdefault(event.record_id, event).attempt:
                self.responses[event.record_id] = event
        elif isinstance(event, VerdictEvent) and event.record_id and event.rank:
            if event.rank >= self.verdicts.setdefault(event.record_id, event).rank:
                self.verdicts[event.record_id] = event
        elif isinstance(event, ReviewOutcome) and event.record_id and event.status == "accepted":
            self.reviews[event.record_id] = event

    def take(self, broker: Broker, messages: Sequence[Message]) -> list[Message]:
        """Adds the events that belong to this run, and returns their messages."""
        taken = []
        for message in messages:
            try:
                event = broker.codec.decode(message.topic, message.value)
            except UnreadableError:
                continue
            if isinstance(event, RunEvent) and event.run_id == self.run_id:
                self.add(event)
                taken.append(message)
        return taken


def read_run(broker: Broker, run_id: str) -> StoredRun:
    """Reads from a horizon before the run was declared, and keeps only what is the run's. May raise OutageError."""
    stored = StoredRun(run_id)
    with Reader(broker) as reader:
        batches = reader.read(broker.starts(["runs"]), broker.ends(["runs"]))
        began = min((message.timestamp for batch in batches for message in stored.take(broker, batch)), default=0)
        topics = ["records", "responses", *VERDICT_TOPICS, "review-outcomes"]
        starts = broker.offsets_at(topics, began - round(broker.settings.horizon_seconds * 1000))
        for batch in reader.read(starts, broker.ends(topics)):
            stored.take(broker, batch)
    return stored


def require_records(stored: StoredRun, procedure_id: str) -> list[Record]:
    """The run's records under a procedure, or an error that says why there are none."""
    if records := [record for record in stored.records.values() if record.procedure_id == procedure_id]:
        return records
    if others := sorted({record.procedure_id for record in stored.records.values()}):
        raise ClaimledgerError(
            f"run {stored.run_id} has no records of {procedure_id}, only of {', '.join(others[:10])}"
        )
    if stored.declared:
        raise ClaimledgerError(f"run {stored.run_id} has no records: it sent none, or Kafka no longer keeps them")
    raise ClaimledgerError(f"there is no run {stored.run_id}: see `claimledger runs list`")
