"""Signing in with a password, a one-time link or OpenID Connect, and signing out."""

import logging
from typing import Annotated

from fastapi import Depends, Form, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from claimledger.ops.auth.access import from_our_page
from claimledger.ops.auth.oidc import Provider
from claimledger.ops.auth.person import Person, one_spelling
from claimledger.ops.auth.web import auth_of
from claimledger.ops.console.formats import duration, href
from claimledger.ops.console.rendering import redirect, render
from claimledger.ops.console.routing import page_router
from claimledger.schemas.errors import ClaimledgerError, OutageError

router = page_router()

Destination = Annotated[str, Query(alias="next", max_length=8000)]

_log = logging.getLogger(__name__)


@router.get("/sign-in")
def form(request: Request, destination: Destination = "/", unsent: bool = False) -> Response:
    why = "Your session had ended, so that was not recorded. Sign in, and send it again." if unsent else None
    return _form(request, destination, why)


@router.post("/sign-in", dependencies=[Depends(from_our_page)])
def with_password(
    request: Request,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    destination: Destination = "/",
) -> Response:
    auth = auth_of(request)
    address = request.client.host if request.client else ""
    try:
        name = one_spelling(name)
    except ClaimledgerError:
        return _form(request, destination, "Enter the name of your account.", 400)
    if wait := auth.attempts.begin(name, address):
        response = _form(request, destination, f"Too many attempts. Try again in {duration(wait)}.", 429, name)
        response.headers["Retry-After"] = str(wait)
        return response
    person = auth.accounts.check(name, password)
    if person is None:
        _log.warning("a sign-in was refused", extra={"address": address})  # the name may be a misplaced password
        return _form(request, destination, "That name and password do not match.", 401, name)
    auth.attempts.succeeded(name, address)
    return _welcome(request, person, destination)


@router.get("/sign-in/link")
def with_link(request: Request, token: str = "") -> Response:
    auth = auth_of(request)
    if person := auth.grants.spend("link", token):
        return _welcome(request, person, "/")
    if auth.sessions.person(request):
        return redirect("/")
    return _form(request, "/", "That link has been used, or has expired. `claimledger users link` makes another.", 401)


@router.get("/sign-in/oidc")
async def to_provider(request: Request, destination: Destination = "/") -> Response:
    provider = _provider(request)
    console_url = request.app.state.console_url or str(request.base_url)
    request.session["destination"] = destination if len(destination) < 1000 else "/"  # it must fit in a cookie
    return await provider.send_away(request, f"{console_url.rstrip('/')}/sign-in/oidc/callback")


@router.get("/sign-in/oidc/callback")
async def from_provider(request: Request) -> Response:
    provider = _provider(request)
    destination = request.session.pop("destination", "/")
    try:
        person = await provider.welcome_back(request)
    except ClaimledgerError as error:
        status = 503 if isinstance(error, OutageError) else 403
        return await run_in_threadpool(_form, request, destination, str(error), status)
    return await run_in_threadpool(_welcome, request, person, destination)


@router.post("/sign-out", dependencies=[Depends(from_our_page)])
def sign_out(request: Request) -> Response:
    response = redirect("/sign-in")
    auth_of(request).sessions.end(request, response)
    return response


def _provider(request: Request) -> Provider:
    provider: Provider | None = request.app.state.provider
    if provider is None:
        raise HTTPException(404, "OpenID Connect is not set up here.")
    return provider


def _welcome(request: Request, person: Person, destination: str) -> Response:
    _log.info("signed in", extra={"person": person.name, "role": person.role})
    response = redirect(destination)
    auth_of(request).sessions.begin(request, response, person)
    return response


def _form(request: Request, destination: str, why: str | None, status: int = 200, name: str = "") -> Response:
    return render(
        request,
        "sign_in.html",
        status,
        why=why,
        name=name,
        action=href("/sign-in", next=destination),
        provider=request.app.state.provider and href("/sign-in/oidc", next=destination),
        has_accounts=any(account.has_password for account in auth_of(request).accounts.all()),
    )
