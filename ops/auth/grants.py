"""Secrets that stand for a person: browser sessions, API tokens and one-time links. Only their digests are kept."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal

from claimledger.ops.auth.person import Person, Role
from claimledger.ops.auth.store import transaction
from claimledger.streams import clock

Kind = Literal["session", "token", "link"]

_ID_LENGTH: Final = 12
_VALID: Final = "kind = ? AND (expires_at IS NULL OR expires_at > ?)"


@dataclass(frozen=True)
class Grant:
    """What may be shown of a secret. `id` is the start of its digest."""

    id: str
    name: str
    role: Role
    label: str
    issued_at: int
    expires_at: int | None


class Grants:
    """Nothing is cached, so what a command revokes stops working in a running `serve` at once."""

    def __init__(self, home: Path, now: Callable[[], int] = clock.now) -> None:
        self._home = home
        self._now = now

    def issue(self, kind: Kind, person: Person, seconds: float | None, label: str = "") -> str:
        """A new secret, which cannot be read back. Without `seconds` it never expires."""
        secret = f"cl_{secrets.token_urlsafe(32)}"
        now = self._now()
        expires_at = None if seconds is None else now + clock.milliseconds(seconds)
        with transaction(self._home) as database:
            database.execute("DELETE FROM grants WHERE expires_at <= ?", [now])
            database.execute(
                "INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?, ?)",
                [_digest(secret), kind, person.name, person.role, label, now, expires_at],
            )
        return secret

    def holder(self, kind: Kind, secret: str) -> Person | None:
        """Whom the secret stands for, if it is of that kind and still valid."""
        with transaction(self._home) as database:
            query = f"SELECT name, role FROM grants WHERE digest = ? AND {_VALID}"
            row = database.execute(query, [_digest(secret), kind, self._now()]).fetchone()
        return Person(*row) if row else None

    def spend(self, kind: Kind, secret: str) -> Person | None:
        """As `holder`, and ends the secret. Of two callers at once, one gets None."""
        person = self.holder(kind, secret)
        with transaction(self._home) as database:
            ended = database.execute("DELETE FROM grants WHERE digest = ? AND kind = ?", [_digest(secret), kind])
            return person if ended.rowcount else None

    def tokens(self) -> list[Grant]:
        """The valid API tokens, oldest first."""
        with transaction(self._home) as database:
            columns = f"substr(digest, 1, {_ID_LENGTH}), name, role, label, issued_at, expires_at"
            query = f"SELECT {columns} FROM grants WHERE {_VALID} ORDER BY issued_at"
            return [Grant(*row) for row in database.execute(query, ["token", self._now()])]

    def revoke_token(self, token_id: str) -> bool:
        """Whether there was one."""
        with transaction(self._home) as database:
            query = f"DELETE FROM grants WHERE kind = 'token' AND substr(digest, 1, {_ID_LENGTH}) = ?"
            return database.execute(query, [token_id]).rowcount > 0


def id_of(secret: str) -> str:
    """The id under which a token is listed and revoked."""
    return _digest(secret)[:_ID_LENGTH]


def _digest(secret: str) -> str:
    """A fast hash is enough: the secret holds 256 random bits."""
    return hashlib.sha256(secret.encode("utf-8", "backslashreplace")).hexdigest()
