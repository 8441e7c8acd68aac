"""Puts the console into the app of `claimledger serve`."""

import secrets
from typing import Final

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.sessions import SessionMiddleware

from claimledger.ops.auth import web
from claimledger.ops.auth.oidc import Provider
from claimledger.ops.auth.oidc_settings import OidcSettings
from claimledger.ops.console.pages import cost, procedures, queue, runs, sign_in, verdict
from claimledger.ops.console.rendering import STATIC
from claimledger.ops.console.routing import problem
from claimledger.ops.console.sent import SentReviews
from claimledger.schemas.limits import MAX_EVENT_BYTES
from claimledger.streams.settings import Settings

_SECONDS_AT_THE_PROVIDER: Final = 600


def install(app: FastAPI, settings: Settings) -> None:
    """Adds sign-in and the pages. They never write to the ledger: they send an event, which it shows a moment later."""
    web.install(app, settings)
    app.state.sent_reviews = SentReviews()
    app.state.console_url = settings.console_url
    _add_provider(app, settings.section("oidc", OidcSettings))
    for page in (sign_in, runs, queue, verdict, procedures, cost):
        app.include_router(page.router)
    app.mount("/static", StaticFiles(directory=STATIC, follow_symlink=True))  # an editable install links them
    app.add_exception_handler(404, _not_found)
    # A body is read before anyone is asked who they are.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_EVENT_BYTES)


def _add_provider(app: FastAPI, oidc: OidcSettings) -> None:
    app.state.provider = Provider(oidc) if oidc.issuer else None
    if oidc.issuer:
        app.add_middleware(
            SessionMiddleware,
            secret_key=secrets.token_urlsafe(32),
            session_cookie="claimledger-oidc",
            max_age=_SECONDS_AT_THE_PROVIDER,
            path="/sign-in/oidc",
            https_only=app.state.auth.sessions.behind_https,
        )


async def _not_found(request: Request, error: Exception) -> Response:
    """A page for a browser that has lost its way; JSON for programs."""
    assert isinstance(error, HTTPException)
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api"):
        return problem(request, 404, "There is no page at this address.")
    return await http_exception_handler(request, error)
