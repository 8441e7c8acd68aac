"""A browser's cookie, and the token by which its forms prove that they came from our own pages."""

import hashlib
import hmac
import secrets
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from claimledger.ops.auth.grants import Grants
from claimledger.ops.auth.person import Person
from claimledger.streams.settings import Settings

SESSION_SECONDS: Final = 12 * 3600


class Sessions:
    """The cookie holds a random secret and nothing else. Before sign-in it stands for nobody, but guards the form."""

    def __init__(self, settings: Settings) -> None:
        self._grants = Grants(settings.home)
        self.behind_https = (settings.console_url or "").lower().startswith("https:")
        # Browsers share cookies between ports, so two consoles on one machine need two names.
        self.cookie = "claimledger-" + hashlib.sha256(bytes(settings.home)).hexdigest()[:8]

    def person(self, request: Request) -> Person | None:
        secret = request.cookies.get(self.cookie)
        return self._grants.holder("session", secret) if secret else None

    def begin(self, request: Request, response: Response, person: Person) -> None:
        """Always with a new secret, so that one planted before sign-in is worth nothing."""
        self._forget(request)
        self.set_cookie(request, response, self._grants.issue("session", person, SESSION_SECONDS))

    def end(self, request: Request, response: Response) -> None:
        self._forget(request)
        response.delete_cookie(self.cookie)

    def secret(self, request: Request) -> str:
        """The browser's secret or, for one that has none yet, a new one to pass to `set_cookie`."""
        return request.cookies.get(self.cookie) or secrets.token_urlsafe(32)

    def set_cookie(self, request: Request, response: Response, secret: str) -> None:
        secure = self.behind_https or request.url.scheme == "https"
        response.set_cookie(self.cookie, secret, httponly=True, samesite="lax", secure=secure)

    async def is_from_our_page(self, request: Request) -> bool:
        """Whether it carries its cookie's CSRF token, and the browser does not say that another origin sent it."""
        secret = request.cookies.get(self.cookie)
        if not secret or request.headers.get("sec-fetch-site", "same-origin") not in ("same-origin", "none"):
            return False
        sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
        return isinstance(sent, str) and same_secret(sent, csrf_token(secret))

    def _forget(self, request: Request) -> None:
        if secret := request.cookies.get(self.cookie):
            self._grants.spend("session", secret)


def csrf_token(secret: str) -> str:
    """Derived one way, so that a page never holds the cookie's secret."""
    return hmac.new(_bytes(secret), b"csrf", "sha256").hexdigest()


def same_secret(sent: str, known: str) -> bool:
    """In constant time. Nothing matches an empty secret."""
    return bool(known) and hmac.compare_digest(_bytes(sent), _bytes(known))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")
