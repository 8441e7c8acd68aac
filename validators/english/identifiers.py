"""Telling an identifier from an ordinary word."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from claimledger.validators.english.lists import GRAMMAR, KNOWN
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.known import refang

_FORMS: Final = re.compile(
    r"""
      (?P<URL>[a-z][a-z0-9+]{1,10}://\S+)
    | (?P<address>[\w.+%'-]+@[\w-]+(?:\.[\w-]+)*)
    | (?P<range>(?:[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7})/[0-9]{1,3})
    | (?P<IP>[0-9]{1,3}(?:\.[0-9]{1,3}){3})(?::[0-9]{1,5})?
    | (?P<time>[0-9]{4}-[0-9]{2}(?:-[0-9]{2}(?:t[0-9:.,+z-]+)?)?|[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:\.[0-9]+)?[a-z]{0,3}
        |[0-9]{1,4}[/.][0-9]{1,2}[/.](?:19|20)[0-9]{2}|[0-9][0-9,.:/–-]{0,12}(?<![0-9]\.[0-9])[-–/][0-9][0-9,.:]*[a-z%]{0,8})
    | (?P<IPv6>[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7})
    | (?P<CVE>cve-[0-9]{4}-[0-9]+)
    | (?P<hash>(?=[a-f]*[0-9])(?=[0-9]*[a-f])[0-9a-f]{12,}|[0-9a-f]{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})
    | (?P<technique>ta?[0-9]{4}(?:\.[0-9]{3})?)
    | (?P<version>v?[0-9]+(?:\.[0-9]+){2,})
    | (?P<path>(?:[a-z]:\\|\\\\|%\w+%\\|~?/(?=[\w.]))\S+|[\w.-]+\\\S+|arn:\S+)
    | (?P<domain>(?:\*\.)?[\w$~-]+(?:\.[\w-]+)*\.[^\W\d_][^\W_]{0,23})(?::[0-9]{1,5})?
    | (?P<link>[\w-]+(?:\.[\w-]+)*\.[a-z]{2,24}/\S*)
    """,
    re.VERBOSE,
)
_SEPARATORS: Final = re.compile(r"[/=,;|()\[\]{}<>\"→]|:(?!:)")
_CAMEL: Final = re.compile(r"[A-Za-z][a-z]*(?:[A-Z]+[a-z]+)+[A-Z]*")
_MACHINE_MADE: Final = re.compile(r"(?=.*[a-z])(?=.*[0-9])[a-z0-9$]+(?:-[a-z0-9]+)*")
_DESCRIPTIVE: Final = re.compile(
    r"[0-9][0-9,.]*-?[a-z]+(?:-[a-z]+)*|(?:top|tier|level|layer|type|stage|step|version|port|http|rfc|phase|day|uid|severity|priority|rank|sev)-?[0-9]+"
)
_ADJECTIVE_ENDS: Final = (
    "ed",
    "ing",
    "level",
    "wide",
    "only",
    "side",
    "facing",
    "based",
    "like",
    "specific",
    "style",
    "related",
)
_THINGS: Final = GRAMMAR["named_thing"]
_TERMS: Final = KNOWN["term"]
_STRIPPED: Final = ".,;:!?)]}>*\"'”’`"


class Identifier(NamedTuple):
    text: str
    """As written."""
    kind: str
    """A group of the pattern above, or `name` for an account, host or other machine-made name."""


def identifiers_in(sentence: Sentence) -> Iterator[Identifier]:
    chunks = sentence.chunks
    for at, chunk in enumerate(chunks):
        if chunk.isalpha() and (chunk.islower() or chunk.istitle() or chunk.isupper()):
            continue
        text = chunk.lstrip("([{<*\"'“‘`").rstrip(_STRIPPED).removesuffix("'s").removesuffix("’s")
        if len(text) < 4 or (text.isalpha() and text[1:].islower()):
            continue
        if chunk.rstrip(",;:)").endswith(("...", "…", "….")):
            yield from [Identifier(text.rstrip("…"), "prefix")] if not text.rstrip("…").isalpha() else []
            continue
        for found in _classify(refang(text[:2000])):
            if found.kind != "name" or _is_a_name(found.text, chunks[max(0, at - 6) : at], chunks[at + 1 : at + 2]):
                yield found


def _classify(text: str) -> list[Identifier]:
    lowered = text.lower()
    if lowered in _TERMS or len(text) < 4:
        return []
    if len(text) == len(lowered) and (form := _FORMS.fullmatch(lowered)):
        kind = form.lastgroup or ""
        return [] if kind in ("time", "technique") else [Identifier(text[: form.end(kind)], kind)]
    parts = [part.strip(_STRIPPED) for part in _SEPARATORS.split(text)]
    if len(parts) > 1:
        return [found for part in parts for found in _classify(part)]
    if "." in text and (stem := text.rpartition("-")[0]) and text.endswith(_ADJECTIVE_ENDS):
        return _classify(stem)
    return [Identifier(text, "name")]


def _is_a_name(text: str, before: list[str], after: list[str]) -> bool:
    """A name such as `svc_backup`, `WS-0042` or "the role BackupAdmin", unless it is only an example."""
    lowered = text.lower()
    lead = [word.lower() for word in before]
    if {"than", "like", "e.g.", "e.g.,", "watch", "look"}.intersection(lead[-3:]) or lead[-2:] in (
        ["such", "as"],
        ["instead", "of"],
    ):
        return False
    if lowered.isdigit():
        return len(text) >= 9
    if "_" in lowered.strip("_"):
        return True
    parts = lowered.split("-")
    if _MACHINE_MADE.fullmatch(lowered):
        meaningful = [part for part in parts if part not in _TERMS and not (len(part) <= 4 and not part.isdigit())]
        if (
            _DESCRIPTIVE.fullmatch(lowered)
            or lowered.endswith(_ADJECTIVE_ENDS)
            or (len(parts) > 1 and parts[0] in _TERMS)
        ):
            return False
        return (len(text) >= 6 and bool(meaningful or len(parts) > 2)) or (
            lead[-1:] != [] and lead[-1] in _THINGS and len(text) >= 4 and sum(map(str.isdigit, text)) > 1
        )
    introduced = bool(lead) and lead[-1] in _THINGS
    if _CAMEL.fullmatch(text):
        return introduced or any(word.lower().rstrip(_STRIPPED) in GRAMMAR["owned_thing"] for word in after)
    if (
        len(parts) > 1
        and lowered.replace("-", "").isalpha()
        and not lowered.endswith(_ADJECTIVE_ENDS)
        and parts[0] != "non"
    ):
        return (
            lead[-1:] in (["named"], ["called"])
            or not GRAMMAR["machine_part"].isdisjoint(parts)
            or (introduced and len(parts) > 2 and {"in", "to", "of", "the", "on", "and"}.isdisjoint(parts))
        )
    return False
