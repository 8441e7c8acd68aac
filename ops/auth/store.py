"""The folder `auth/` in the home, which only its owner can read, and the database in it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from claimledger.schemas.errors import ClaimledgerError

_TABLES: Final = """
CREATE TABLE IF NOT EXISTS accounts (
    name TEXT PRIMARY KEY, role TEXT NOT NULL, password_hash TEXT, added_at INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS grants (
    digest TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, role TEXT NOT NULL, label TEXT NOT NULL,
    issued_at INTEGER NOT NULL, expires_at INTEGER
);
"""


def private_folder(home: Path) -> Path:
    """Made on first use, and closed to others again if a copy or a restore opened it."""
    folder = home / "auth"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    return folder


@contextmanager
def transaction(home: Path) -> Iterator[sqlite3.Connection]:
    """A connection of its own, so that any thread or process may call this. Commits unless the block raises."""
    path = private_folder(home) / "accounts.db"
    if not path.exists():  # closing any descriptor of the file would drop the locks of this process's other threads
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    try:
        with closing(sqlite3.connect(path, timeout=30)) as connection, connection:
            connection.executescript(_TABLES)
            yield connection
    except sqlite3.DatabaseError as error:
        raise ClaimledgerError(f"cannot use the accounts in {path}: {error}") from None
