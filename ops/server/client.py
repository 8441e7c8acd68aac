"""How commands reach the ledger: through the running `serve`, or else directly."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, Final, TypeVar
from urllib.parse import quote, urlsplit

import httpx
from pydantic import BaseModel, TypeAdapter

from claimledger.ledger import results
from claimledger.ledger.filters import MAX_PAGE, RunFilter, VerdictFilter
from claimledger.ops.auth.local import local_name, local_token
from claimledger.ops.server.address import running_serve
from claimledger.ops.terminal import warn
from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.schemas.inputs import Acknowledgement
from claimledger.streams.settings import Settings

if TYPE_CHECKING:
    from claimledger.ops.server.backend import Backend

ResultT = TypeVar("ResultT")

_SETTLE_SECONDS: Final = 3
_LOCK_SECONDS: Final = 10


class _NotFoundError(ClaimledgerError):
    pass


class ApiClient:
    """The ledger's methods of the same names, over HTTP. Raises OutageError when `serve` does not answer."""

    def __init__(self, url: str, token: str) -> None:
        self._url = url
        local = urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")
        self._http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=httpx.Timeout(120, connect=10),
            trust_env=not local,  # the token must not go to a proxy
        )

    def close(self) -> None:
        self._http.close()

    def answers(self) -> bool:
        try:
            self._http.get("../healthz")
        except httpx.TransportError:
            return False
        return True

    def runs(self, wanted: RunFilter | None = None) -> results.Page[results.RunStatus]:
        return self._get(results.Page[results.RunStatus], "runs", wanted)

    def run(self, run_id: str) -> results.RunDetail | None:
        try:
            return self._get(results.RunDetail, "run", run_id=run_id)
        except _NotFoundError:
            return None

    def alerts(self) -> list[results.RunStatus]:
        return self._get(list[results.RunStatus], "alerts")

    def verdicts(self, wanted: VerdictFilter | None = None) -> results.Page[results.VerdictRow]:
        return self._get(results.Page[results.VerdictRow], "verdicts", wanted)

    def each_verdict(self, wanted: VerdictFilter) -> Iterator[results.StoredVerdict]:
        wanted = wanted.model_copy(update={"limit": MAX_PAGE, "offset": 0})
        while True:
            page = self._get(results.Page[results.StoredVerdict], "whole-verdicts", wanted)
            yield from page.items
            if len(page.items) in (0, page.total):
                return
            wanted = wanted.model_copy(update={"after": page.items[-1].event.verdict_id})

    def verdict(self, verdict_id: str) -> results.VerdictDetail | None:
        try:
            return self._get(results.VerdictDetail, f"verdicts/{quote(verdict_id or '-', safe='').replace('.', '%2E')}")
        except _NotFoundError:
            return None

    def flags(self, wanted: VerdictFilter | None = None) -> list[results.FlagGroup]:
        return self._get(list[results.FlagGroup], "flags", wanted)

    def progress(self, wait_seconds: float = 0) -> results.Progress:
        return self._get(results.Progress, "progress", wait_seconds=wait_seconds)

    def losses(self) -> list[results.Loss]:
        return self._get(list[results.Loss], "rebuild")

    def acknowledge(self, event: Acknowledgement) -> Acknowledgement:
        """The user's own name is left for `serve` to fill in, since a token has a name of its own."""
        body = event.model_dump(exclude_none=True, exclude={"by"} if event.by == local_name() else None)
        return Acknowledgement.model_validate_json(self._call("POST", "acknowledgements", json=body))

    def rebuild(self, report: Callable[[int], None]) -> None:
        self._call("POST", "rebuild")
        while not (progress := self.progress(wait_seconds=1)).whole:
            report(progress.behind)

    def _get(self, result: type[ResultT], path: str, wanted: BaseModel | None = None, **more: Any) -> ResultT:
        parameters = more | (wanted.model_dump(exclude_none=True) if wanted else {})
        return TypeAdapter(result).validate_json(self._call("GET", path, params=parameters))

    def _call(self, method: str, path: str, **request: Any) -> bytes:
        try:
            response = self._http.request(method, path, **request)
        except httpx.TransportError as error:
            raise OutageError(f"`claimledger serve` at {self._url} does not answer ({type(error).__name__})") from None
        if response.is_success:
            return response.content
        try:
            why = str(response.json()["detail"])
        except (ValueError, LookupError, TypeError):
            why = f"{self._url} answered with status {response.status_code}"
        if response.status_code == 401:
            why += (
                " Use the same --home as `serve`, or set CLAIMLEDGER_TOKEN to one from `claimledger users token add`."
            )
        raise {404: _NotFoundError, 503: OutageError}.get(response.status_code, ClaimledgerError)(why)


@contextmanager
def open_ledger(settings: Settings, *, catch_up: bool = True) -> Iterator["ApiClient | Backend"]:
    """With `catch_up`, it first gets what has just been published, or warns on standard error that it could not."""
    for url in filter(None, (running_serve(settings.home), settings.console_url)):
        with closing(ApiClient(url, local_token(settings.home))) as client:
            if client.answers():
                if catch_up:
                    _or_warn(lambda: _settle(client))
                yield client
                return
    if not (settings.kafka or settings.clickhouse or (settings.home / "ledger").exists()):
        where = f"nothing answers at {settings.console_url}" if settings.console_url else "run `claimledger up`"
        raise ClaimledgerError(f"the home {settings.home} has no ledger: {where}")
    from claimledger.ops.server.backend import Backend  # loads ClickHouse, which takes a second

    with Backend(settings, wait_seconds=_LOCK_SECONDS) as backend:
        if catch_up and settings.kafka:
            _or_warn(backend.catch_up)
        yield backend


def _settle(client: ApiClient) -> None:
    if not (progress := client.progress(_SETTLE_SECONDS)).whole:
        raise OutageError(f"it has {progress.behind:,} events still to store")


def _or_warn(catch_up: Callable[[], None]) -> None:
    try:
        catch_up()
    except OutageError as error:
        warn(f"the ledger may be out of date: {error}")
