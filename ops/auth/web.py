"""Gives an app what `Viewer` and `Reviewer` need."""

from fastapi import FastAPI, Request

from claimledger.ops.auth.accounts import Accounts
from claimledger.ops.auth.attempts import Attempts
from claimledger.ops.auth.grants import Grants
from claimledger.ops.auth.local import home_token, local_name
from claimledger.ops.auth.person import Person
from claimledger.ops.auth.sessions import Sessions, same_secret
from claimledger.streams.settings import Settings


class Auth:
    """One home's ways in. Thread-safe."""

    def __init__(self, settings: Settings) -> None:
        self._home = settings.home
        self.accounts = Accounts(settings.home)
        self.grants = Grants(settings.home)
        self.sessions = Sessions(settings)
        self.attempts = Attempts()

    def bearer(self, token: str) -> Person | None:
        if same_secret(token, home_token(self._home)):
            return Person(local_name(), "reviewer", local=True)
        return self.grants.holder("token", token)


def install(app: FastAPI, settings: Settings) -> None:
    """Raises OSError when the home cannot be written."""
    home_token(settings.home)
    app.state.auth = Auth(settings)


def auth_of(request: Request) -> Auth:
    auth: Auth = request.app.state.auth
    return auth
