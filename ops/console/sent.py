"""The reviews that were sent a moment ago, which the ledger may not show yet."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Final

from fastapi import Depends, Request

from claimledger.schemas.inputs import Review

REMEMBERED_SECONDS: Final = 60


@dataclass(frozen=True)
class Sent:
    review: Review
    record_id: str | None
    verdict: str | None
    """What the reviewer holds to be right."""


class SentReviews:
    """Forgets soon, so that a verdict whose review was refused, or never handled, comes back. Thread-safe."""

    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._sent: list[tuple[float, Sent]] = []
        self._lock = threading.Lock()

    def add(self, sent: Sent) -> None:
        with self._lock:
            self._sent = [*self._recent(), (self._now(), sent)]

    def verdict_ids(self) -> set[str]:
        return {sent.review.verdict_id for _, sent in self._recent()}

    def latest(self, reviewer: str, verdict_id: str | None) -> Sent | None:
        wanted = (reviewer, verdict_id)
        newest_first = (sent for _, sent in reversed(self._recent()))
        return next((sent for sent in newest_first if (sent.review.reviewer, sent.review.verdict_id) == wanted), None)

    def _recent(self) -> list[tuple[float, Sent]]:
        oldest = self._now() - REMEMBERED_SECONDS
        return [each for each in self._sent if each[0] > oldest]


async def _of_app(request: Request) -> SentReviews:
    sent: SentReviews = request.app.state.sent_reviews
    return sent


JustSent = Annotated[SentReviews, Depends(_of_app)]
