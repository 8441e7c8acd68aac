"""Whether the topics still hold all that the ledger would need to be written again."""

from collections import Counter

from claimledger.ledger.checkpoint import Checkpoint
from claimledger.ledger.database import Database
from claimledger.ledger.feed import topic_ids
from claimledger.ledger.results import Loss
from claimledger.ledger.retention import Retention
from claimledger.ledger.rows import TABLE_OF
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker


def losses(database: Database, broker: Broker, retention: Retention, now: int) -> list[Loss]:
    """Removed events are no loss where the table expires too, and holds no unexpired row of theirs."""
    kept_seconds = retention.seconds()
    lost = Counter(Checkpoint.load(database).deleted_by(topic_ids(broker)))
    for (topic, partition), start in broker.starts(TOPICS).items():
        if not start:
            continue
        if (seconds := kept_seconds.get(TABLE_OF[topic])) is None:
            lost[topic] += start
            continue
        of_topic = "(status = 'verified') = ({topic:String} = 'verified')" if TABLE_OF[topic] == "verdicts" else "true"
        lost[topic] += database.value(
            f"SELECT count() FROM {{table:Identifier}} FINAL WHERE {of_topic}"
            " AND partition = {partition:Int32} AND offset < {start:Int64} AND at > {expired:Int64}",
            table=TABLE_OF[topic],
            topic=topic,
            partition=partition,
            start=start,
            expired=now - seconds * 1000,
        )
    return [Loss(topic=topic, events=events) for topic, events in lost.items() if events]
