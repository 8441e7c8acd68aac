"""What the pages read from and write to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from claimledger.ledger import Ledger
from claimledger.ops.console.sent import SentReviews
from claimledger.schemas.inputs import Acknowledgement, Review

Send = Callable[[Review | Acknowledgement], None]


@dataclass(frozen=True)
class Backend:
    """The pages never write to the ledger. They send an event, and the ledger shows it a moment later."""

    ledger: Ledger
    send: Send
    sent: SentReviews = field(default_factory=SentReviews)


async def _of_app(request: Request) -> Backend:
    backend: Backend = request.app.state.console
    return backend


AppBackend = Annotated[Backend, Depends(_of_app)]
