"""Timestamps, read exactly."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime
from typing import Final, NamedTuple

_ISO: Final = re.compile(
    r"(\d{4})[-/]?(\d\d)[-/]?(\d\d)[t _](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d{1,12}))?)?"
    r" ?(?:(z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?(?: utc)?)?)",
    re.ASCII | re.IGNORECASE,
)
_MAIL: Final = re.compile(r"(?:\w{3}, )?\d\d? \w{3} \d{4} \d\d:\d\d:\d\d (?:[+-]\d{4}|gmt|utc?)", re.ASCII | re.I)


class Instant(NamedTuple):
    seconds: Decimal
    """Since 1970, to every digit that was written."""
    zoned: bool
    """A time without a zone equals only another without one."""


def instant(text: str) -> Instant | None:
    """An ISO 8601 or mail timestamp."""
    if not 13 <= len(text) <= 45:
        return None
    try:
        if match := _ISO.fullmatch(text):
            year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
            fraction, utc, sign, hours, minutes = match.groups()[6:]
            offset = int(f"{sign}1") * (int(hours) * 3600 + int(minutes or 0) * 60) if sign else 0
            whole = int(datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()) - offset
            return Instant(whole + Decimal(f"0.{fraction or 0}"), bool(utc or sign))
        if _MAIL.fullmatch(text):
            moment = parsedate_to_datetime(text)
            return Instant(Decimal(int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())), True)
    except (ValueError, OverflowError):
        pass
    return None


def from_epoch(number: Decimal) -> Instant | None:
    """Seconds, or milli-, micro- or nanoseconds, since 1970, for the years 2001 to 2096."""
    for scale in (1, 10**3, 10**6, 10**9):
        if 10**9 * scale <= number < 4 * 10**9 * scale:
            return Instant(number / scale, True)
    return None
