"""OpenID Connect, by Authlib: the code flow with state, nonce and PKCE."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth
from httpx2 import HTTPError
from starlette.requests import Request
from starlette.responses import Response

from claimledger.ops.auth.oidc_settings import OidcSettings
from claimledger.ops.auth.person import Person
from claimledger.schemas.errors import ClaimledgerError, OutageError

_log = logging.getLogger(__name__)


class Provider:
    """Its calls need Starlette's `request.session`, and raise ClaimledgerError with words for the person signing in."""

    def __init__(self, settings: OidcSettings) -> None:
        self._settings = settings
        self._client: Any = OAuth().register(
            "provider",
            client_id=settings.client_id,
            client_secret=settings.client_secret,
            server_metadata_url=f"{(settings.issuer or '').rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": settings.scopes, "code_challenge_method": "S256", "timeout": 10},
        )

    async def send_away(self, request: Request, callback_url: str) -> Response:
        """The redirect to the provider."""
        with _explained():
            redirect: Response = await self._client.authorize_redirect(request, callback_url)
        return redirect

    async def welcome_back(self, request: Request) -> Person:
        """Whom the provider vouches for, given its redirect back to us."""
        with _explained():
            token = await self._client.authorize_access_token(request)
            if not (claims := token.get("userinfo")):
                raise ClaimledgerError("The provider sent no ID token.")
            if self._lacks_something(claims) and "userinfo_endpoint" in self._client.server_metadata:
                more = await self._client.userinfo(token=token)
                claims = {**claims, **more}
        return self._settings.person(claims)

    def _lacks_something(self, claims: dict[str, Any]) -> bool:
        """Some providers keep the ID token small, and tell the rest only when asked."""
        settings = self._settings
        needed = {settings.name_claim}
        if settings.name_claim == "email":
            needed.add("email_verified")
        if settings.reviewer_groups or settings.viewer_groups:
            needed.add(settings.groups_claim)
        return not needed <= claims.keys()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except AuthlibBaseError as error:
        code = str(error.error)
        named = f" ({code})" if code.isidentifier() and len(code) < 40 else ""  # anyone can put words in the address
        raise ClaimledgerError(f"Sign-in at the provider did not succeed{named}. Try again.") from None
    except (HTTPError, ValueError) as error:
        _log.warning("the OpenID Connect provider gave no usable answer", extra={"cause": type(error).__name__})
        raise OutageError("The sign-in provider does not answer, or the issuer setting is wrong.") from None
