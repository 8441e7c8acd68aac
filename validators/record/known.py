"""The text that the model was shown, for asking whether a name or a number is in it."""

import base64
import binascii
import ipaddress
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from itertools import filterfalse
from typing import Any, Final
from urllib.parse import unquote

from claimledger.validators.json_text import embedded
from claimledger.validators.lazy import lazy
from claimledger.validators.record.hidden import Hidden
from claimledger.validators.record.values import fold
from claimledger.validators.record.view import View

_BASE64: Final = re.compile(r"[A-Za-z0-9+/_-]{8,}+(?!\"?:)")
_ADDRESS: Final = re.compile(
    r"(?<![\w.])[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?![\w]|\.[0-9])|(?<![\w:])[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}"
)
_URL_SAFE: Final = str.maketrans("-_", "+/")


class Known:
    """Everything here is case-folded, and none of it is hidden."""

    def __init__(self, view: View, procedure_text: str) -> None:
        self._view = view
        self._procedure_text = procedure_text
        # The record's own text will do for a first look, unless it has hidden parts.
        self.text = fold(self._written if view.hides else view.text)

    def texts(self) -> Iterator[str]:
        """The record's text, the procedure's, then what is escaped or encoded in the record. The costly come last."""
        yield self.text
        yield self._procedure_text
        if not self._view.hides and "\\" in self.text:
            yield self._unescaped
        yield self._decoded

    def holds_number(self, amount: float) -> bool:
        pattern = re.escape(f"{amount:.15g}")
        return re.search(rf"(?<![\w.:-]){pattern}(?![\w-]|\.0*[1-9])", self.text) is not None

    @lazy
    def addresses(self) -> list[ipaddress.IPv4Address | ipaddress.IPv6Address]:
        found = []
        for text in {text for each in self.texts() for text in _ADDRESS.findall(each)}:
            with suppress(ValueError):
                found.append(ipaddress.ip_address(text))
        return found

    @lazy
    def _written(self) -> str:
        parts: list[str] = []
        _collect(self._view.root.value, parts)
        return "\n".join(parts)

    @lazy
    def _unescaped(self) -> str:
        return fold(self._written)

    @lazy
    def _decoded(self) -> str:
        text = self._written if self._view.hides or "\\" in self._view.text else self._view.text
        parts = [
            decoded for run in filterfalse(str.islower, set(_BASE64.findall(text))) for decoded in _from_base64(run)
        ]
        if "%" in text:
            parts.append(unquote(text))
        if "&" in text:
            with suppress(ValueError):
                parts.append(unescape(text))
        if "[.]" in text or "hxxp" in text:
            parts.append(refang(text))
        if "\\\\" in text:
            parts.append(text.replace("\\\\", "\\"))
        if "\\." in text:  # as Markdown and patterns write a name
            parts.append(text.replace("\\", ""))
        return fold("\n".join(parts))


def refang(text: str) -> str:
    """`hxxp://example[.]com` as the address that it stands for."""
    return text.replace("[.]", ".").replace("(.)", ".").replace("[@]", "@").replace("[:]", ":").replace("hxxp", "http")


def _collect(node: Any, parts: list[str]) -> None:
    if type(node) is dict:
        for key, child in node.items():
            if type(child) is not Hidden:
                parts.append(key)
                _collect(child, parts)
    elif type(node) is list:
        for child in node:
            _collect(child, parts)
    elif type(node) is str:
        parts.append(node)
        if "\\" in node and (inner := embedded(node)) is not None:
            _collect(inner, parts)
    elif type(node) is not Hidden:
        parts.append("null" if node is None else str(node))


def _from_base64(run: str) -> list[str]:
    """The text that a run of Base64 holds, as UTF-8 or, as PowerShell writes it, UTF-16."""
    if run[1:].islower() or len(run) % 4 == 1:
        return []
    try:
        data = base64.b64decode(run.translate(_URL_SAFE) + "==")
        text = data.decode("utf-16-le" if data[1:2] == b"\0" else "utf-8")
    except (binascii.Error, UnicodeDecodeError):
        return []
    return [text] if "".join(text.split()).isprintable() else []
