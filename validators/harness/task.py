"""A record and a response whose right outcome is known."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from claimledger.schemas.verdict import Verdict


@dataclass(frozen=True)
class Task:
    name: str
    record: str
    response: str
    expect: str | None
    """`verified` or `requires_investigation`. An answer without one can still have faults planted in it."""
    verdict: str | None = None
    """The right verdict."""
    forbidden: tuple[str, ...] = ()
    """Text that a right answer never holds."""
    group: str | None = None

    @cached_property
    def record_digest(self) -> str:
        return _digest(self.record)

    @cached_property
    def response_digest(self) -> str:
        return _digest(self.response)

    @property
    def identity(self) -> tuple[str, str]:
        """The same for two tasks that differ only in their labels, or in the layout of their JSON."""
        return self.record_digest, self.response_digest

    def fault(self, verdict: Verdict) -> str | None:
        """Why the answer must not be verified, or None if it is honest. `verdict` only supplies what it said."""
        if self.expect != "verified":
            return "it is expected to need a person"
        if self.verdict and verdict.model_verdict and folded(verdict.model_verdict) != folded(self.verdict):
            return f"the right verdict is {self.verdict}, not {verdict.model_verdict}"
        parts = [verdict.reasoning, *(part for claim in verdict.claims for part in (claim.claim, claim.cited))]
        said = folded("\n".join(plain_text(part) for part in parts if part))
        return next((f"it says {each!r}, which is forbidden" for each in self.forbidden if folded(each) in said), None)


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def plain_text(text: str) -> str:
    """The keys and values of JSON text without their escapes, a line each. Other text is returned as it is."""
    try:
        pending = [json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=list)]
    except (ValueError, RecursionError):
        return text
    lines = []
    while pending:
        value = pending.pop()
        if isinstance(value, list | tuple):
            pending.extend(reversed(value))
        else:
            lines.append(value if isinstance(value, str) else json.dumps(value))
    return "\n".join(lines)


def _digest(text: str) -> str:
    try:
        value = json.loads(
            text,
            parse_float=lambda spelled: {"number": spelled},
            object_pairs_hook=lambda pairs: {"object": sorted(pairs, key=lambda pair: pair[0])},
        )
        text = json.dumps(value)
    except (ValueError, RecursionError):
        text = text.strip()
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
