"""confluent-kafka moves the bytes. Above this package, topics have no prefix and an outage is an OutageError."""

from claimledger.streams.kafka.broker import Broker
from claimledger.streams.kafka.message import Message, Offsets, Partition, reached
from claimledger.streams.kafka.reader import Reader
from claimledger.streams.kafka.sender import Sender

__all__ = ["Broker", "Message", "Offsets", "Partition", "Reader", "Sender", "reached"]
