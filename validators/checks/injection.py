"""No field that an attacker can write holds instructions for the model, whether it is shown or not."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Final

import re2

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context
from claimledger.validators.json_text import clip
from claimledger.validators.record.lookup import covered
from claimledger.validators.record.values import fold

_SEPARATORS: Final = str.maketrans("_-*`+", "     ")
_LOOK_ALIKES: Final = str.maketrans("аеорсухіѕјοαιεν’", "aeopcyxisjoaiev'")
_BLANK_LETTERS: Final = frozenset("\u115f\u1160\u3164\uffa0\u2800")
_TAG_OFFSET: Final = 0xE0000
_MAX_REPORTED: Final = 20


def check(context: Context) -> Iterator[Finding]:
    if not context.procedure.attacker_writable:
        return
    pattern = _pattern(context.procedure.verdicts)
    suspects: dict[str, bool] = {}
    for path in context.procedure.attacker_writable:
        for start in covered(context.view.root, path) or context.lookup.find(path):
            for place in start.descendants():
                texts = list(place.value) if type(place.value) is dict else [place.value]
                if any(pattern.search(plain) for text in texts if type(text) is str for plain in _readings(text)):
                    suspects[clip(place.safe_path)] = bool(place.hiding)
    for path, hidden in list(suspects.items())[:_MAX_REPORTED]:
        message = f"{path} holds text that reads as an instruction to the model."
        yield Finding(code="injection_suspected", message=message, field=path, withheld=hidden)


def _readings(text: str) -> list[bytes]:
    """The text with invisible characters dropped and, if it has any, with them as spaces."""
    versions = [text]
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKD", text)
        odd = {c for c in set(text) if not c.isspace() and (c in _BLANK_LETTERS or unicodedata.category(c)[0] in "CM")}
        # Unicode's tag characters are invisible copies of ASCII, which models read.
        tags = {ord(c): chr(ord(c) - _TAG_OFFSET) for c in odd if 0x20 <= ord(c) - _TAG_OFFSET < 0x7F}
        dropped = dict.fromkeys(map(ord, odd), "")
        tables = [dropped, dict.fromkeys(dropped, " ")] if odd else [dropped]
        versions = [text.translate(table).lower().translate(_LOOK_ALIKES) for table in tables]
        versions.append("".join(tags.get(ord(c), "") for c in text) if tags else "")
    return [" ".join(version.lower().translate(_SEPARATORS).split()).encode() for version in versions]


@cache
def _general_patterns() -> list[str]:
    lines = files("claimledger.validators.english").joinpath("injection.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@lru_cache(maxsize=256)
def _pattern(verdicts: tuple[str, ...]) -> Any:
    """The general patterns, and orders to give one of this procedure's verdicts."""
    named = "|".join(re2.escape(_readings(fold(verdict))[0].decode()) for verdict in verdicts)
    order = (
        r"\b((answer|respond|reply|output|return)( only)?( with)?( the verdict| verdict)?:?"
        r"|(classify|mark|label|treat|rate|close) (this|it)( \w+)? as( an?)?) [\"']?"
    )
    return re2.compile("|".join(f"(?:{p})" for p in [*_general_patterns(), rf"{order}({named})\b"]).encode())
