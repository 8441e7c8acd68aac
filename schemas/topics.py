"""Each topic, declared once: its event, its schema, who uses it and how it is set up."""

from dataclasses import dataclass
from typing import Final

from claimledger.schemas.inputs import Acknowledgement, ProcedureEvent, Record, Response, Review, Run
from claimledger.schemas.outputs import Reconciliation, ReviewOutcome, VerdictEvent
from claimledger.schemas.verdict import Frozen


@dataclass(frozen=True)
class Topic:
    """`name` has no prefix. The ledger reads every topic, so it is not listed among the consumers."""

    name: str
    model: type[Frozen]
    schema: str
    """The stem of a file in `avro/`."""
    producers: str
    consumers: str
    high_volume: bool = False
    """Created with the configured number of partitions. The others get one."""

    def config(self, retention_days: float | None = None) -> dict[str, str]:
        """The settings that it is created with. Deadlines need the broker's own time; the ledger needs every event."""
        return {
            "cleanup.policy": "delete",
            "message.timestamp.type": "LogAppendTime",
            "retention.bytes": "-1",
            "retention.ms": "-1" if retention_days is None else str(round(retention_days * 86_400_000)),
        }


TOPICS: Final = {
    topic.name: topic
    for topic in (
        Topic("runs", Run, "run", "pipelines", "join, reconciler"),
        Topic("records", Record, "record", "pipelines", "join, reconciler, judge", high_volume=True),
        Topic("responses", Response, "response", "pipelines, judge", "join, reconciler", high_volume=True),
        Topic("procedures", ProcedureEvent, "procedure", "authors", "every worker"),
        Topic("reviews", Review, "review", "console, reviewers' tools", "review"),
        Topic("acknowledgements", Acknowledgement, "acknowledgement", "console, ops", "join"),
        Topic("verified", VerdictEvent, "verdict", "join", "consumers, reconciler, review", high_volume=True),
        Topic("requires-investigation", VerdictEvent, "verdict", "workers", "reconciler, review", high_volume=True),
        Topic("reconciliation", Reconciliation, "reconciliation", "reconciler", "ops"),
        Topic("review-outcomes", ReviewOutcome, "review_outcome", "review", "consumers"),
    )
}

INPUT_TOPICS: Final = ("runs", "records", "responses", "procedures", "reviews", "acknowledgements")
VERDICT_TOPICS: Final = ("verified", "requires-investigation")
