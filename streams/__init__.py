"""How events move: the Kafka transport, the agents with their state in Redis, and the client."""

from claimledger.streams.client import Client
from claimledger.streams.open_run import FoundRecord, OpenRun
from claimledger.streams.settings import Settings

__all__ = ["Client", "FoundRecord", "OpenRun", "Settings"]
