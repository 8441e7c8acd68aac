"""Lays out found against judged over time. The template draws it; positions are percentages of the plot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from typing import Final, NamedTuple

from claimledger.ledger.results import Period
from claimledger.ops.console.formats import moment
from claimledger.ops.console.wording import STATES

_MINUTE: Final = 60_000
_HOUR: Final = 60 * _MINUTE
_DAY: Final = 24 * _HOUR
_LEAST_HEIGHT: Final = 2.5


class Span(NamedTuple):
    label: str
    length: int
    step: int
    """The time that one bar covers."""
    labelled_every: int

    def ending(self, now: int) -> tuple[int, int]:
        """Its start and end, in whole steps, with the present in the last."""
        until = (now // self.step + 1) * self.step
        return until - self.length, until


SPANS: Final = {
    "hour": Span("Hour", _HOUR, 2 * _MINUTE, 10 * _MINUTE),
    "day": Span("Day", _DAY, _HOUR, 4 * _HOUR),
    "week": Span("Week", 7 * _DAY, 6 * _HOUR, _DAY),
    "month": Span("Month", 30 * _DAY, _DAY, 5 * _DAY),
}


class Part(NamedTuple):
    kind: str
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    period: Period
    since: datetime
    until: datetime
    x: float
    parts: list[Part]
    states: list[str]
    """Those worth a mark, the most urgent first."""


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    bar_width: float
    levels: list[tuple[float, int]]
    """The distance from the top, and the count there."""
    labels: list[tuple[float, str]]
    lanes: list[str]
    """The states that occur. Each has a row of marks under the bars."""


def chart(periods: Iterable[Period], span: Span, now: int) -> Chart:
    since, until = span.ending(now)
    shown = list(periods)
    top = _round_up(max((max(period.found, period.judged) for period in shown), default=0))

    def x(time: int) -> float:
        return round(100 * (time - since) / span.length, 3)

    bars = [
        Bar(
            period,
            moment(period.start),
            moment(period.end),
            x(period.start),
            _parts(period, top),
            [state for state in STATES if state in period.states and state != "complete"],
        )
        for period in shown
    ]
    first_label = (since // span.labelled_every + 1) * span.labelled_every
    labels = [(x(time), _label(time, span)) for time in range(first_label, until, span.labelled_every)]
    lanes = [state for state in STATES if any(state in bar.states for bar in bars)]
    return Chart(bars, x(since + span.step), [(0, top), (50, top // 2), (100, 0)], labels, lanes)


def _parts(period: Period, top: int) -> list[Part]:
    """From the bottom up. Anything at all can be seen, even one record missing among thousands."""
    counts = {"judged": period.judged, "open": period.found - period.judged - period.gap, "lost": period.gap}
    heights = {kind: max(100 * count / top, _LEAST_HEIGHT) for kind, count in counts.items() if count > 0}
    tops = accumulate(heights.values())
    return [
        Part(kind, round(100 - y, 2), round(height, 2)) for (kind, height), y in zip(heights.items(), tops, strict=True)
    ]


def _round_up(count: int) -> int:
    """The next round number whose half is whole."""
    power = 10 ** int(math.log10(max(count, 1)))
    candidates = (int(power * factor) for factor in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
    return next(top for top in candidates if top >= max(count, 2) and top % 2 == 0)


def _label(time: int, span: Span) -> str:
    at = moment(time)
    return f"{at:%H:%M}" if span.labelled_every < _DAY else f"{at.day} {at:%b}"
