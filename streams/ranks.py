"""Which of one record's verdicts stands: a conflict, else the highest attempt, else a timeout.

Each correction of an event (see `claimledger resend`) starts a new band, above everything before it.
"""

from typing import Final

ALONE: Final = 0
_BAND: Final = 1024
_CONFLICT: Final = 1000


def timeout(corrections: int) -> int:
    return corrections * _BAND + 1


def disabled(attempt: int, corrections: int) -> int:
    return corrections * _BAND + 2 * attempt


def answer(attempt: int, corrections: int) -> int:
    return disabled(attempt, corrections) + 1


def conflict(corrections: int) -> int:
    return corrections * _BAND + _CONFLICT


def corrections_in(rank: int) -> int:
    return rank // _BAND


def is_disabled(rank: int) -> bool:
    return rank % 2 == 0 and 0 < rank % _BAND < _CONFLICT
