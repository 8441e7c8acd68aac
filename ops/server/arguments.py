"""Command-line values that go to the ledger."""

import click

from claimledger.schemas.limits import MAX_ID_LENGTH


def an_id(text: str) -> str:
    """For click's `type`. A byte that is no UTF-8 is spelled out, as it is in events."""
    if not 0 < len(text) <= MAX_ID_LENGTH:
        raise click.BadParameter(f"an id has 1 to {MAX_ID_LENGTH:,} characters")
    return text.encode(errors="backslashreplace").decode()
