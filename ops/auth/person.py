"""Whoever is signed in."""

from dataclasses import dataclass
from typing import Final, Literal

from claimledger.schemas.errors import ClaimledgerError

Role = Literal["viewer", "reviewer"]

MAX_NAME_LENGTH: Final = 254


@dataclass(frozen=True)
class Person:
    """A viewer may read everything. A reviewer may also review and acknowledge, under this name."""

    name: str
    role: Role
    local: bool = False
    """They hold the home's own token, so they could make any account, and may say who acts."""

    @property
    def may_review(self) -> bool:
        return self.role == "reviewer"


def one_spelling(name: str) -> str:
    """The name in lower case, so that one person is one reviewer however they type it or sign in."""
    name = name.strip().lower()
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise ClaimledgerError(f"a name must be 1 to {MAX_NAME_LENGTH} printable characters, such as ana@example.com")
    return name
