"""Verdicts about a single event that belongs to no pair: one that is unreadable, late, or at odds with its run."""

import hashlib
from typing import Any

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.outputs import Kind, VerdictEvent
from claimledger.schemas.position import unreadable_id
from claimledger.schemas.verdict import Finding, unjudged
from claimledger.streams.kafka import Message
from claimledger.validators import VERSION


def stray(message: Message, kind: Kind, code: str, why: str, now: int, **about: Any) -> VerdictEvent:
    """Its id comes from its position. Its bytes are not copied, since they may hold withheld values."""
    finding = Finding(code=code, message=f"The event at {message.place}: {why}.")
    return VerdictEvent(
        **unjudged(finding).__dict__,
        verdict_id=unreadable_id(message.place),
        kind=kind,
        verifier_version=VERSION,
        judged_at=now,
        event_position=message.position,
        event_digest=hashlib.sha256(message.value or b"").hexdigest()[:32],
        **about,
    )


def unreadable(message: Message, error: UnreadableError, now: int) -> VerdictEvent:
    return stray(message, "unreadable", error.code, str(error), now)
