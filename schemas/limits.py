"""Stated limits. Input past one is refused quickly, as `limit_exceeded`."""

from typing import Final

MAX_TEXT_BYTES: Final = 900_000
"""One record's payload, or one response. It leaves room for the envelope in Kafka's default message size."""

MAX_EVENT_BYTES: Final = 1_000_000
"""One message on any topic. A verdict that would be larger is cut to fit."""

MAX_DEPTH: Final = 100
"""Levels of nesting in a record or a response."""

MAX_ID_LENGTH: Final = 1024
MAX_ATTEMPTS: Final = 100
