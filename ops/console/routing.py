"""What every page has in common: its headers, and a page of its own for whatever goes wrong."""

import logging
from collections.abc import Callable, Coroutine
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from claimledger.ops.console.formats import href
from claimledger.ops.console.rendering import HEADERS, redirect, render
from claimledger.ops.server.backend import NotFoundError
from claimledger.schemas.errors import ClaimledgerError, OutageError

_log = logging.getLogger(__name__)


def page_router() -> APIRouter:
    return APIRouter(route_class=_PageRoute, include_in_schema=False)


def problem(request: Request, status: int, message: str) -> Response:
    title = HTTPStatus(status).phrase.capitalize()
    response = render(request, "problem.html", status, title=title, message=message)
    response.headers.update(HEADERS)
    return response


class _PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_page(request: Request) -> Response:
            try:
                response = await handle(request)
            except Exception as error:
                response = _explained(request, error)
            response.headers.update(HEADERS)
            return response

        return handle_page


def _explained(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if error.status_code == HTTPStatus.UNAUTHORIZED:
            return _to_sign_in(request)
        return problem(request, error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        causes = (f"{each['loc'][-1]}: {each['msg'].removeprefix('Value error, ')}." for each in error.errors()[:3])
        return problem(request, 400, " ".join(causes))
    if isinstance(error, OutageError):
        again = "send what you entered again" if request.method == "POST" else "try again"
        return problem(request, 503, f"{str(error).rstrip('.')}. Reload this page to {again}.")
    if isinstance(error, ClaimledgerError):
        return problem(request, 404 if isinstance(error, NotFoundError) else 400, str(error))
    _log.error("a page failed", exc_info=error, extra={"path": request.url.path})
    return problem(request, 500, "This page failed. The log of `claimledger serve` says where.")


def _to_sign_in(request: Request) -> Response:
    """A form posts to its own page's address, so signing in leads back to the page in either case."""
    here = request.url.path + (f"?{request.url.query}" if request.url.query else "")
    return redirect(href("/sign-in", next=None if here == "/" else here, unsent=request.method == "POST" or None))
