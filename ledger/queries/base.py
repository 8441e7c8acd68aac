"""What every group of queries has to work with."""

from collections.abc import Callable, Mapping

from claimledger.ledger.database import Database
from claimledger.ledger.prices import Prices


class Queries:
    database: Database
    prices: Prices
    clock: Callable[[], int]


def where(conditions: Mapping[str, str], given: Mapping[str, object]) -> str:
    """The conditions whose parameter is given, joined. The SQL is ours alone: the values are bound."""
    return " AND ".join([f"({sql})" for name, sql in conditions.items() if given.get(name) is not None]) or "true"
