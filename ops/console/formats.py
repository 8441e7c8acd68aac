"""How values are written in pages. Times are epoch milliseconds, and are shown in UTC."""

import re
from datetime import UTC, datetime
from typing import Final
from urllib.parse import urlencode, urlsplit

from markupsafe import Markup

_UNSEEN: Final = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)
"""Characters that hide text or reorder it. Joiners and direction marks stay: some scripts need them."""

_UNITS: Final = (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1))


def visible(value: object) -> object:
    """Applied to everything that a page prints: None is nothing, and an invisible character is spelled out."""
    if value is None:
        return ""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _UNSEEN.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", value)
    return value


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.0f}"


def percent(share: float) -> str:
    """Rounding never turns "nearly all" into 100%, or "hardly any" into 0%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def amount(value: float) -> str:
    """Money. One assessment costs a fraction of a cent, so a small amount keeps more places."""
    if value >= 1 or value == 0:
        return f"{value:,.2f}"
    return f"{value:.4f}" if value >= 0.001 else f"{value:.6f}"


def moment(time: int) -> datetime:
    return datetime.fromtimestamp(time / 1000, UTC)


def when(time: int | None) -> Markup:
    if time is None:
        return Markup("–")
    at = moment(time)
    year = "" if at.year == datetime.now(UTC).year else f" {at.year}"
    return Markup('<time datetime="{0}" title="{0}">{1}</time>').format(
        f"{at:%Y-%m-%dT%H:%M:%SZ}", f"{at.day} {at:%b}{year}, {at:%H:%M}"
    )


def duration(seconds: float) -> str:
    """In the largest unit that it holds."""
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= size), _UNITS[-1])
    return f"{round(seconds / size, 1):g} {unit}"


def shortened(text: str | None, limit: int) -> str:
    text = text or ""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def web_address(url: str | None) -> str | None:
    """The address, if it is plainly http or https. Any other could run a script, so it is shown and not linked."""
    if not url or not url.isprintable() or not url.lower().startswith(("http://", "https://")):
        return None
    try:
        return url if urlsplit(url).hostname else None
    except ValueError:
        return None


def href(path: str, /, **parameters: object) -> str:
    """A link to one of our pages. Ids go in the query, where `/` and `..` mean nothing."""
    query = urlencode({name: value for name, value in parameters.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path
