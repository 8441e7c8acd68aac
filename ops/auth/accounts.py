"""Local accounts. Passwords are kept as Argon2id hashes, and there is no default one."""

import threading
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from claimledger.ops.auth.person import Person, Role, one_spelling
from claimledger.ops.auth.store import transaction
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams import clock

MIN_PASSWORD_LENGTH: Final = 8
MAX_PASSWORD_LENGTH: Final = 1024

_HASHER: Final = PasswordHasher()
_HASHING: Final = threading.BoundedSemaphore(2)
"""Each hash takes 64 MB, so a burst of sign-ins takes turns."""


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    has_password: bool
    added_at: int


class Accounts:
    """Names are compared ignoring case. Calls raise ClaimledgerError for what the user must put right."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def save(self, name: str, role: Role, password: str | None) -> None:
        """Adds or replaces an account. Its sessions end, and none of its tokens keeps a higher role than it has."""
        name = one_spelling(name)
        if password is not None and not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
            raise ClaimledgerError(f"a password must be {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH:,} characters")
        hashed = None if password is None else _HASHER.hash(_as_typed_anywhere(password))
        with transaction(self._home) as database:
            database.execute("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?)", [name, role, hashed, clock.now()])
            database.execute("DELETE FROM grants WHERE name = ? AND kind != 'token'", [name])
            if role == "viewer":
                database.execute("UPDATE grants SET role = 'viewer' WHERE name = ?", [name])

    def remove(self, name: str) -> bool:
        """Ends the account, and every session, token and link of that name. Whether there was any of these."""
        with transaction(self._home) as database:
            accounts = database.execute("DELETE FROM accounts WHERE name = ?", [one_spelling(name)]).rowcount
            grants = database.execute("DELETE FROM grants WHERE name = ?", [one_spelling(name)]).rowcount
        return accounts + grants > 0

    def all(self) -> list[Account]:
        with transaction(self._home) as database:
            rows = database.execute("SELECT name, role, password_hash, added_at FROM accounts ORDER BY name")
            return [Account(name, role, hashed is not None, added_at) for name, role, hashed, added_at in rows]

    def get(self, name: str) -> Account | None:
        name = one_spelling(name)
        return next((account for account in self.all() if account.name == name), None)

    def check(self, name: str, password: str) -> Person | None:
        """The account's person, if that is its password. It takes as long for a name that has no account."""
        name = one_spelling(name)
        with transaction(self._home) as database:
            query = "SELECT role, password_hash FROM accounts WHERE name = ? AND password_hash IS NOT NULL"
            row = database.execute(query, [name]).fetchone()
        with _HASHING:
            if row is None:
                _HASHER.hash(_as_typed_anywhere(password))
                return None
            try:
                _HASHER.verify(row[1], _as_typed_anywhere(password))
            except (VerificationError, InvalidHashError):
                return None
        return Person(name, row[0])


def _as_typed_anywhere(password: str) -> bytes:
    """A terminal and a browser may compose an accented letter differently."""
    return unicodedata.normalize("NFKC", password).encode("utf-8", "backslashreplace")
