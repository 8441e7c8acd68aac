"""A verdict always fits in a message, however large what it was made from."""

from typing import Any, Final

from claimledger.schemas.codec import Codec
from claimledger.schemas.limits import MAX_EVENT_BYTES, MAX_ID_LENGTH
from claimledger.schemas.outputs import VerdictEvent

_LISTS: Final = ("claims", "facts", "findings", "notes")
_CUTS: Final = ((50_000, 1000), (5000, 100), (MAX_ID_LENGTH, 10))
"""The longest text and list to keep, tried in turn. The last leaves well under a message's worth."""


def encode_to_fit(codec: Codec, event: VerdictEvent) -> bytes:
    """Shortens texts and lists if it must, and then marks the verdict as `cut`. Its status never changes."""
    value = codec.encode(event.topic, event)
    for characters, items in _CUTS:
        if len(value) <= MAX_EVENT_BYTES:
            break
        fields = event.model_dump()
        fields |= {name: fields[name][:items] for name in _LISTS} | {"cut": True}
        value = codec.encode(event.topic, VerdictEvent.model_validate(_shortened(fields, characters)))
    return value


def _shortened(value: Any, characters: int) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(each, characters) for key, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each, characters) for each in value]
    return value[:characters] + "…" if isinstance(value, str) and len(value) > characters else value
