"""The sentence gives another date or time of day than the cited timestamp."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.lists import KNOWN
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import IDENTIFIER, NUMBER
from claimledger.validators.record.instants import from_epoch, instant
from claimledger.validators.record.values import number
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.counted import Counts

_STAMPED: Final = re.compile(r"[0-9]{1,2}:[0-9]|[0-9]{4}-[0-9]")
_CALENDAR: Final = KNOWN["calendar"]
_MONTHS: Final = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH: Final = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DATES: Final = [
    re.compile(r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", re.ASCII),
    re.compile(rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}(?:,? (?P<year>\d{{4}}))?", re.ASCII),
    re.compile(rf"\b{_MONTH}\.? (?:(?P<day>\d\d?)(?:st|nd|rd|th)?\b,? ?|(?=\d{{4}}))(?P<year>\d{{4}})?", re.ASCII),
]
_CLOCK: Final = re.compile(
    r"(?<![\d:+-])(\d\d?):(\d\d)(?::\d\d)?(?![\d:])\.?\d* ?([ap]\.?m)?", re.ASCII | re.IGNORECASE
)
_INEXACT: Final = re.compile(
    r"\b(?:before|after|since|until|by|than|prior|around|about|between|local|not)\b"
    r"|\b(?:[ECMP][SD]?T|CES?T|[BIJ]ST)\b|UTC ?[+-]"
)


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if not sentence.marks & (NUMBER | IDENTIFIER):
        return None
    moments = readings(cited.value)
    return said_otherwise(sentence.text, moments) if moments else None


def unrecorded(reasoning: Sentence, counts: Counts) -> str | None:
    """A date or time in the reasoning that is none of the record's timestamps."""
    text = reasoning.text
    has_date = reasoning.marks & NUMBER and not _CALENDAR.isdisjoint(reasoning.texts)
    if not has_date and not any(_STAMPED.match(chunk.bare) for _, chunk in reasoning.notable):
        return None
    moments = [datetime.fromtimestamp(stamp, UTC) for stamp in counts.texts.stamps if 0 < stamp < 10**10]
    said = said_otherwise(text, moments) if moments else None
    if not said or counts.texts.has(said.split('"')[1].lower()):  # such as the time in a scheduler's command
        return None
    return f"{said}, which is none of the record's times"


def readings(value: Any) -> list[datetime]:
    """A timestamp in UTC and, when it has a zone of its own, as it is written."""
    amount = number(value)
    moment = from_epoch(amount) if amount is not None else instant(value.strip()) if type(value) is str else None
    if moment is None or not 0 < moment.seconds < 10**10:
        return []
    found = [datetime.fromtimestamp(int(moment.seconds), UTC)]
    if amount is None and (written := instant(value.strip()[:19])) and 0 < written.seconds < 10**10:
        found.append(datetime.fromtimestamp(int(written.seconds), UTC))
    return found


def said_otherwise(text: str, moments: list[datetime]) -> str | None:
    """The date or time in the text, when it has some and none is one of these moments."""
    if _INEXACT.search(text):
        return None
    dates = [match for pattern in _DATES for match in pattern.finditer(text)]
    dates = [date for date in dates if date["day"]] or dates
    if dates and not any(_is_on(date, moment) for date in dates for moment in moments):
        return f'says "{dates[0][0].strip()}"'
    clocks = list(_CLOCK.finditer(text))
    near = [moment + timedelta(seconds=slack) for moment in moments for slack in (0, 30)]
    if clocks and not any(_is_at(clock, moment) for clock in clocks for moment in near):
        return f'says "{clocks[0][0].strip()}"'
    return None


def _is_on(date: re.Match[str], moment: datetime) -> bool:
    month = int(date["month"]) if date["month"].isdigit() else _MONTHS.index(date["month"][:3].lower()) + 1
    return (int(date["year"] or moment.year), month, int(date["day"] or moment.day)) == moment.timetuple()[:3]


def _is_at(clock: re.Match[str], moment: datetime) -> bool:
    hour = int(clock[1])
    if clock[3]:
        hour = hour % 12 + (12 if clock[3][0] in "pP" else 0)
    return (hour, int(clock[2])) == (moment.hour, moment.minute)
