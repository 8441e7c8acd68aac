"""The named values inside a text: `limit=500` in a URL, `ipAddress="…"` in a log line, `Job Id: 72` in a message."""

import re
from typing import Final

_SETTING: Final = re.compile(
    r"""(?<![\w.-])((?:[A-Z][a-z]{1,15} )?[A-Za-z][\w-]{0,40}+)"?(?:=|: |":)\s?"?([^\s"&,;{}\[\]]{1,200}+)"""
)
_LONGEST: Final = 5000


def settings_in(text: str) -> list[tuple[str, str]]:
    return _SETTING.findall(text, 0, _LONGEST) if "=" in text or ":" in text else []
