"""What lets whoever can read the home in without a login."""

import getpass
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Final

from claimledger.ops.auth.grants import Grants
from claimledger.ops.auth.person import Person, Role, one_spelling
from claimledger.ops.auth.store import private_folder

LINK_HOURS: Final = 24


def local_token(home: Path) -> str:
    """The bearer token for commands: `$CLAIMLEDGER_TOKEN`, which a `serve` elsewhere needs, or else the home's own."""
    return os.environ.get("CLAIMLEDGER_TOKEN", "").strip() or home_token(home)


def home_token(home: Path) -> str:
    """Made on first use. Deleting the file replaces it."""
    path = private_folder(home) / "local-token"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(f"cl_{secrets.token_urlsafe(32)}\n")
            draft.flush()
            os.link(draft.name, path)  # of two processes at once, one wins, and neither reads half a file
    return path.read_text("utf-8").strip()


def local_name() -> str:
    """The operating system's name for the user."""
    try:
        return one_spelling(getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return "local"


def sign_in_link(home: Path, console_url: str, name: str | None = None, role: Role = "reviewer") -> str:
    """An address that signs a browser in, once. `name` defaults to the operating system's name for the user."""
    person = Person(one_spelling(name) if name else local_name(), role)
    return f"{console_url.rstrip('/')}/sign-in/link?token={Grants(home).issue('link', person, LINK_HOURS * 3600)}"
