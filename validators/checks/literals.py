"""Every quotation and identifier in the model's sentences is in the view or the procedure."""

import ipaddress
import re
import string
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context, finding_about
from claimledger.validators.english.identifiers import Identifier, identifiers_in
from claimledger.validators.english.lists import KNOWN
from claimledger.validators.json_text import show
from claimledger.validators.record.known import Known, refang
from claimledger.validators.record.paths import unescape
from claimledger.validators.record.quotes import excerpt
from claimledger.validators.record.values import fold

_WORDS: Final = re.compile(r"[^\W_]+")
_ELLIPSIS: Final = re.compile(r"\[?(?:\.\.\.|…)\]?")
_NUMBERED: Final = re.compile(r"(?:asn?|pid|uid|gid|id|pr)-?([0-9]+)")
_MAX_TRIES: Final = 10_000
# What may join an identifier to more of itself, before it and after it. A parent domain is in the view.
_JOINERS: Final = {
    "address": ("._+-", "._-"),
    "domain": ("_-", "._-"),
    "file": ("._-", "._-"),
    "IP": (".", "."),
    "IPv6": (":", ":"),
    "URL": ("", "._-"),
    "link": ("-", "._"),
    "path": ("", "._-"),
    "name": ("_-", "_-"),
    "version": (".", ""),
    "interface": ("/", ""),
}


def check(context: Context) -> Iterator[Finding]:
    verdicts: dict[Identifier, bool] = {}
    for sentence, citation in context.sentences:
        if not sentence.notable and not sentence.quotations:
            continue
        quoted = [Identifier(text, "quotation") for text in sentence.quotations]
        for literal in dict.fromkeys([*quoted, *identifiers_in(sentence)]):
            if literal not in verdicts:
                verdicts[literal] = _is_known(literal, context)
            if not verdicts[literal] and not (citation and _is_in_path(literal.text, citation.path)):
                message = f"{show(literal.text, 200)} is nowhere in what was shown. Use only what the record holds."
                yield finding_about(citation, "unknown_literal", message)


def _is_in_path(text: str, path: str | None) -> bool:
    """A path with odd keys falls apart into pieces that look like identifiers."""
    return path is not None and re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", path) is not None


def _is_known(literal: Identifier, context: Context) -> bool:
    known, text, kind = context.known, fold(literal.text), literal.kind
    if kind == "quotation":
        return (
            _is_quoted(text, known)
            or ("\\" in text and _is_quoted(fold(unescape(literal.text)), known))
            or _is_shown_path(literal.text, context)
        )
    if kind == "phone":
        return re.search(r"[ ().-]{0,2}".join(re.findall("[0-9]", text)[-9:]), known.text) is not None
    if kind == "interface":  # by its numbers, since `Gi0/1` is short for `GigabitEthernet0/1`
        return _holds(known, text.lstrip(f"{string.ascii_lowercase}-"), kind)
    if kind == "prefix":
        return any(text in each for each in known.texts())
    if kind == "domain":
        text = text.removeprefix("*.")
        kind = "file" if text.rpartition(".")[2] in KNOWN["extension"] else kind
    if _holds(known, text.rstrip("/\\"), kind):
        return True
    if kind in ("range", "IPv6"):
        try:
            network = ipaddress.ip_network(text, strict=False)
        except ValueError:
            return False
        return any(address in network for address in known.addresses)
    if kind in ("URL", "link"):  # the record may hold the host and the path in fields of their own
        host, slash, path = text.split("://")[-1].partition("/")
        return _holds(known, host, "file") and (not path or _holds(known, slash + path, "path"))
    if kind == "version":
        return _holds(known, text.lstrip("v"), kind) or _holds(known, text.replace(".", "_"), kind)
    if kind == "path":
        return _holds(known, text.replace("\\\\", "\\"), kind) or _is_shown_path(literal.text, context)
    if kind == "name":
        if "." in text and _is_shown_path(literal.text, context):
            return True
        if (numbered := _NUMBERED.fullmatch(text)) and _holds(known, numbered[1], kind):
            return True
        return (
            (text.isalnum() and text[0].isalpha() and _holds(known, f"-{text}", "part"))
            or ("-" in text and any(f"_{text}_" in each for each in known.texts()))
            or ("_" in text and _holds(known, f"_{text}", kind))
            or _holds(known, text.replace("-", " "), kind)
            or _holds(known, text.replace("-", "_"), kind)
            or _holds(known, text.replace("-", ""), kind)
        )
    return kind in ("domain", "file") and _is_shown_path(literal.text, context)


def _holds(known: Known, wanted: str, kind: str) -> bool:
    """Whether it is there whole: `192.0.2.7` is not in `192.0.2.77`."""
    before, after = _JOINERS.get(kind, ("", ""))
    for text in known.texts():
        start = text.find(wanted)
        for _ in range(_MAX_TRIES):
            if start < 0:
                break
            end = start + len(wanted)
            starts = not wanted[:1].isalnum() or not _runs_on(text[max(0, start - 2) : start][::-1], before, kind)
            if starts and not _runs_on(text[end : end + 2], after, kind):
                return True
            start = text.find(wanted, start + 1)
    return False


def _runs_on(beyond: str, joiners: str, kind: str) -> bool:
    """`beyond` is the two characters next to a match, nearest first."""
    if kind in ("IP", "version", "interface"):
        return beyond[:1].isdigit() or (beyond[:1] in joiners and beyond[1:].isdigit())
    return beyond[:1].isalnum() or (beyond[1:].isalnum() and beyond[0] in joiners)


def _is_quoted(quotation: str, known: Known) -> bool:
    """As it stands or, since punctuation varies, word for word."""
    for piece in _ELLIPSIS.split(refang(quotation)):
        piece = piece.strip(" .,;:!?")
        if not piece or any(excerpt(piece, text) for text in known.texts()):
            continue
        words = _WORDS.findall(piece)
        if len(words) == 1 and any(f"_{piece}" in text or f"{piece}_" in text for text in known.texts()):
            continue
        if "@" in piece or "." in piece or not words:
            loose = re.escape(piece.replace("\\\\", "\\")) if "\\\\" in piece else None
        else:
            loose = r"[\W_]{0,6}".join(map(re.escape, words))
        if not loose or not any(re.search(rf"(?<![^\W_]){loose}(?![^\W_])", text) for text in known.texts()):
            return False
    return True


def _is_shown_path(text: str, context: Context) -> bool:
    return any(not place.hiding for place in context.lookup.find(text))
