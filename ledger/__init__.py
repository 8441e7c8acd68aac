"""What is remembered: every event, in ClickHouse, and the questions that it answers."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from claimledger.ledger.ledger import Ledger

__all__ = ["Ledger"]


def __getattr__(name: str) -> Any:
    """Loads ClickHouse's driver only when it is needed: a command that asks `serve` wants just the types."""
    if name != "Ledger":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from claimledger.ledger.ledger import Ledger

    return Ledger
