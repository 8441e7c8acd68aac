"""A route says who may call it by taking a `Viewer` or a `Reviewer`."""

from typing import Annotated, Final

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from claimledger.ops.auth.person import Person
from claimledger.ops.auth.web import auth_of

_BEARER: Final = HTTPBearer(auto_error=False, scheme_name="token", description="From `claimledger users token add`.")


async def from_our_page(request: Request) -> None:
    """Refuses a request that another site may have made the browser send."""
    if not await auth_of(request).sessions.is_from_our_page(request):
        raise HTTPException(403, "The form is out of date, or came from another site. Reload its page and try again.")


async def _viewer(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> Person:
    auth = auth_of(request)
    person = await run_in_threadpool(auth.bearer, bearer.credentials) if bearer else None
    if person is None:  # a proxy in front may add a token of its own to a browser's requests
        person = await run_in_threadpool(auth.sessions.person, request)
        if person is None:
            why = "The token is unknown, expired or revoked." if bearer else "Sign in, or send a bearer token."
            raise HTTPException(401, why, {"WWW-Authenticate": "Bearer"})
        if request.method not in ("GET", "HEAD"):
            await from_our_page(request)
    request.state.person = person
    return person


Viewer = Annotated[Person, Depends(_viewer)]


async def _reviewer(person: Viewer) -> Person:
    if not person.may_review:
        raise HTTPException(403, "This needs the reviewer role. A viewer can only read.")
    return person


Reviewer = Annotated[Person, Depends(_reviewer)]
