"""Whether `serve` answers where commands will look for it."""

from collections.abc import Iterator

import httpx

from claimledger.ops.doctor.result import Result
from claimledger.streams.settings import Settings


def examine(settings: Settings) -> Iterator[Result]:
    if (url := settings.console_url) is None:
        return
    try:
        answer = httpx.get(f"{url.rstrip('/')}/healthz", timeout=10, trust_env=url.startswith("https:"))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        yield Result("fail", "console", f"{url}: {error}", "start `claimledger serve`, or correct console_url")
        return
    if answer.is_success:
        yield Result("ok", "console", url)
    else:
        yield Result("fail", "console", f"{url}/healthz says {answer.status_code}", "read the log of `serve`")
