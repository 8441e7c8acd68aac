"""The web application: the JSON API under /api, the console, and what monitoring scrapes."""

from collections.abc import Callable
from typing import Final

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from claimledger.ops.monitoring.metrics import Metrics
from claimledger.ops.server import reading, writing
from claimledger.ops.server.backend import Backend, NotFoundError
from claimledger.schemas.errors import ClaimledgerError, OutageError

_DESCRIPTION: Final = (
    "Runs, verdicts and reviews, from the ledger. Times are epoch milliseconds; a parameter may also be ISO 8601. "
    'An error is `{"detail": "why"}`; 503 means that Kafka or ClickHouse does not answer.'
)


def create_app(backend: Backend, install_pages: Callable[[FastAPI], None]) -> FastAPI:
    """`install_pages` adds sign-in, which the API needs too, and the console. The caller runs the ledger's writer."""
    app = FastAPI(
        title="claimledger",
        version="1",
        description=_DESCRIPTION,
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two load scripts from other hosts
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={ClaimledgerError: _explain, RequestValidationError: _explain_request},
    )
    app.state.backend = backend
    app.include_router(reading.router, prefix="/api")
    app.include_router(writing.router, prefix="/api")
    metrics = Metrics(backend)

    @app.get("/metrics", include_in_schema=False)
    def scrape() -> Response:
        return Response(metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.get("/healthz", tags=["ledger"])
    async def health() -> Response:
        """200 while the ledger's writer works, and 503 while it waits for Kafka or ClickHouse. Needs no sign-in."""
        waiting = backend.writer.trouble is not None
        return JSONResponse({"status": "waiting" if waiting else "ok"}, 503 if waiting else 200)

    install_pages(app)
    return app


async def _explain(_: Request, error: ClaimledgerError) -> Response:
    status = 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, OutageError) else 400
    return JSONResponse({"detail": str(error)}, status)


async def _explain_request(_: Request, error: RequestValidationError) -> Response:
    """By field, without echoing the input, which JSON may be unable to hold."""
    problems = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5]]
    return JSONResponse({"detail": "; ".join(problems).encode(errors="backslashreplace").decode()}, 422)
