"""A model behind an OpenAI-compatible endpoint."""

import json
import logging
import threading
import time
from itertools import count
from typing import Any

import httpx

from claimledger.schemas.limits import MAX_TEXT_BYTES
from claimledger.streams.judge.completion import Completion, complaint_in, read_completion
from claimledger.streams.judge.options import JudgeOptions
from claimledger.streams.judge.pace import Pace, backoff, retry_after
from claimledger.streams.judge.threads import pause
from claimledger.validators import Procedure
from claimledger.validators.bounce import Messages

log = logging.getLogger(__name__)


class CallError(Exception):
    """A call that failed. `cause` may be logged. `detail` is the server's own text, which may quote the prompt."""

    def __init__(
        self, cause: str, detail: str = "", *, passing: bool, status: int = 0, wait: float | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.detail, self.passing, self.status, self.wait = cause, detail, passing, status, wait

    @property
    def may_be_the_schema(self) -> bool:
        return self.status in (400, 422, 501) or any(word in self.detail for word in ("response_format", "json_schema"))

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}" if self.detail else self.cause


class Model:
    """Safe to share between threads, which then share its rate. Making one raises ClaimledgerError if none is set."""

    def __init__(self, options: JudgeOptions, stop: threading.Event | None = None) -> None:
        self.options = options
        self.stop = stop or threading.Event()
        self._url, self.name = options.require_model()
        self._pace = Pace(options.requests_per_minute)
        self._takes_schema: dict[str, bool] = {}
        self._http = httpx.Client(
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {options.key}"} if options.key else {}),
            timeout=options.timeout_seconds,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=options.concurrency),
        )

    def ask(self, procedure: Procedure, messages: Messages) -> Completion:
        """Blocks through retries. Raises CallError on giving up, and StoppedError if told to stop between requests."""
        limit = {"max_tokens": self.options.max_tokens} if self.options.max_tokens else {}
        plain = {"model": self.name, "messages": messages, **limit, **self.options.request}
        if self.options.structured == "off" or not self._takes_schema.get(procedure.digest, True):
            return self._with_retries(plain)
        schema = {"name": "answer", "strict": True, "schema": procedure.answer_schema()}
        try:
            completion = self._with_retries(
                {"response_format": {"type": "json_schema", "json_schema": schema}, **plain}
            )
        except CallError as error:
            if self.options.structured == "on" or procedure.digest in self._takes_schema or not error.may_be_the_schema:
                raise
            completion = self._with_retries(plain)
            log.info("the endpoint does not take the answer's schema", extra={"procedure_id": procedure.id})
            self._takes_schema.setdefault(procedure.digest, False)
        else:
            self._takes_schema[procedure.digest] = True
        return completion

    def _with_retries(self, request: dict[str, Any]) -> Completion:
        options = self.options
        for tries in count(1):
            pause(self.stop, 0)
            while wait := self._pace.take_turn(time.monotonic()):
                pause(self.stop, wait)
            try:
                return self._post(request)
            except CallError as error:
                if not error.passing:
                    raise
                wait = max(error.wait or 0, min(backoff(options.backoff_seconds, tries), options.max_wait_seconds))
                if error.wait is not None or error.status == 429:
                    self._pace.hold_until(time.monotonic() + min(wait, options.max_wait_seconds))
                if wait > options.max_wait_seconds:
                    error.cause += f" with a Retry-After of {wait:,.0f} s, which is over max_wait_seconds"
                    raise
                if tries > options.retries:
                    error.cause += f" on the last of {tries} tries" if tries > 1 else ""
                    raise
                log.warning("the model call failed: %s", error.cause, extra={"retry_in_seconds": round(wait, 1)})
            pause(self.stop, wait)
        raise AssertionError("count() does not end")

    def _post(self, request: dict[str, Any]) -> Completion:
        try:
            reply, body = self._exchange(json.dumps(request).encode())
        except httpx.TimeoutException:
            raise CallError(f"no reply within {self.options.timeout_seconds:g} s", passing=True) from None
        except httpx.HTTPError as error:
            raise CallError(f"no reply ({type(error).__name__})", self._detail(str(error)), passing=True) from None
        status = reply.status_code
        if reply.is_success and (completion := read_completion(body)):
            return completion
        if status in (401, 403):  # their bodies quote parts of the key
            raise CallError(f"HTTP {status}: the endpoint refuses the API key", passing=False, status=status)
        raise CallError(
            f"HTTP {status} without a chat completion" if reply.is_success else f"HTTP {status}",
            self._detail(complaint_in(body)),
            passing=reply.is_success or status in (408, 409, 425, 429) or (status >= 500 and status != 501),
            status=status,
            wait=retry_after(reply.headers, time.time()),
        )

    def _exchange(self, request: bytes) -> tuple[httpx.Response, str]:
        """httpx times each read alone, so a reply that drips is timed here."""
        give_up = time.monotonic() + self.options.timeout_seconds
        body = ""
        with self._http.stream("POST", self._url, content=request) as reply:
            reply.encoding = "utf-8"
            for piece in reply.iter_text():
                body += piece
                if len(body) * 4 > MAX_TEXT_BYTES and len(body.encode()) > MAX_TEXT_BYTES:
                    raise CallError(f"a reply of over {MAX_TEXT_BYTES:,} bytes", passing=False)
                if time.monotonic() > give_up:
                    raise httpx.ReadTimeout("")
        return reply, self._without_key(body)

    def _detail(self, text: str) -> str:
        return " ".join(self._without_key(text).split())[:300]

    def _without_key(self, text: str) -> str:
        for secret in self.options.secrets:
            text = text.replace(secret, "***")
        return text
