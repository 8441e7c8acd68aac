"""Turns a template into a response. Everything printed is escaped, and the browser is told to load nothing foreign."""

import hashlib
from pathlib import Path
from typing import Final

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from claimledger.ops.auth.sessions import csrf_token
from claimledger.ops.auth.web import auth_of
from claimledger.ops.console import formats, wording
from claimledger.ops.terminal import counted

STATIC: Final = Path(__file__).parent / "static"

HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=formats.visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (formats.amount, formats.duration, formats.number, formats.percent, formats.shortened, formats.when)
    templates.filters |= {each.__name__: each for each in (*filters, formats.web_address, counted)}
    static = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(STATIC.iterdir())))
    templates.globals |= {"href": formats.href, "wording": wording, "static_version": static.hexdigest()[:8]}
    return templates


_TEMPLATES: Final = _templates()


def render(request: Request, template: str, /, status_code: int = 200, **values: object) -> HTMLResponse:
    """Every template also gets `person` (None before sign-in), `csrf` for its forms, and the ledger's `writer`."""
    sessions = auth_of(request).sessions
    secret = sessions.secret(request)
    person = getattr(request.state, "person", None)
    common = {"person": person, "csrf": csrf_token(secret), "writer": person and request.app.state.backend.writer}
    response = HTMLResponse(_TEMPLATES.get_template(template).render(common | values), status_code)
    # Only the sign-in form needs a first cookie. Any other page could replace one that the browser merely held back.
    if template == "sign_in.html" and not request.cookies.get(sessions.cookie):
        sessions.set_cookie(request, response, secret)
    return response


def redirect(path: str) -> RedirectResponse:
    """To one of our own pages. Whatever could lead to another host leads home instead."""
    is_ours = path.startswith("/") and not path.startswith("//") and "\\" not in path and path.isprintable()
    return RedirectResponse(path if is_ours else "/", 303)
