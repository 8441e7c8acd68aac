"""One judge at a time works on a record. Redis holds who, and the response that it is about to publish."""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Final

import redis

from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.schemas.inputs import Response
from claimledger.streams.judge.threads import patiently, pause, start
from claimledger.streams.settings import Settings

log = logging.getLogger(__name__)

_LEASE_MS: Final = 15_000

# KEYS are the lease and the draft. ARGV[1] is the holder, and ARGV[2] the lease's life.
_MINE_OR_FREE: Final = """
    if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return false end
    redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
"""
_TAKE: Final = _MINE_OR_FREE + "return redis.call('GET', KEYS[2]) or ''"
_SAVE: Final = (
    _MINE_OR_FREE + "redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[4], 'NX') return redis.call('GET', KEYS[2])"
)
_IF_MINE: Final = "if redis.call('GET', KEYS[1]) ~= ARGV[1] then return false end "
_RENEW: Final = _IF_MINE + "redis.call('PEXPIRE', KEYS[1], ARGV[2])"
_DISCARD: Final = _IF_MINE + "redis.call('DEL', KEYS[2])"
_RELEASE: Final = _IF_MINE + "redis.call('DEL', KEYS[1])"


@dataclass(frozen=True)
class Lease:
    pair: str
    holder: str = field(default_factory=lambda: uuid.uuid4().hex)


class Leases:
    """Thread-safe. A draft is written once, and only under the lease, so two judges cannot publish different ones.

    Nothing here says what was answered: Kafka does. Calls wait out an outage, and raise StoppedError if told to stop.
    """

    def __init__(self, settings: Settings, stop: threading.Event) -> None:
        try:
            self._redis = redis.Redis.from_url(settings.require("redis"), socket_timeout=5, socket_connect_timeout=5)
        except ValueError:
            raise ClaimledgerError("settings: redis should be a URL, such as redis://host:6379/0") from None
        self._prefix = settings.prefix
        self._draft_ms = round(1000 * settings.horizon_seconds)
        self._stop = stop
        self._held: set[Lease] = set()
        self._closed = threading.Event()
        start(self._keep_renewing)

    @contextmanager
    def hold(self, pair: str) -> Iterator[Lease]:
        """The lease is renewed from when it is taken until the block ends."""
        lease = Lease(pair)
        self._held.add(lease)
        try:
            yield lease
        finally:
            self._held.discard(lease)
            with suppress(OutageError):  # it expires
                self._run(_RELEASE, lease)

    def take(self, lease: Lease) -> Response | None:
        """Blocks until the lease is ours. Returns the draft that a holder left, which may or may not be published."""
        while (draft := patiently(self._stop, lambda: self._run(_TAKE, lease))) is None:
            pause(self._stop, 0.25)
        return Response.model_validate_json(draft) if draft else None

    def save(self, lease: Lease, response: Response) -> None:
        """Makes this the draft, unless there is one already or the lease has passed to another."""
        patiently(self._stop, lambda: self._run(_SAVE, lease, response.model_dump_json(), self._draft_ms))

    def discard(self, lease: Lease) -> None:
        """Deletes the draft, once its attempt is on the topic."""
        patiently(self._stop, lambda: self._run(_DISCARD, lease))

    def check(self) -> None:
        """Raises OutageError unless Redis answers."""
        self._run(_RENEW, Lease(""))

    def close(self) -> None:
        self._closed.set()

    def _keep_renewing(self) -> None:
        while not self._closed.wait(_LEASE_MS / 5000):
            try:
                for lease in self._held.copy():
                    self._run(_RENEW, lease)
            except OutageError as error:
                log.warning("could not renew a lease: %s", error)

    def _run(self, script: str, lease: Lease, *more: str | int) -> Any:
        keys = [f"{self._prefix}judge:{{{lease.pair}}}:{what}" for what in ("lease", "draft")]
        try:
            return self._redis.eval(script, len(keys), *keys, lease.holder, _LEASE_MS, *more)
        except redis.RedisError as error:
            raise OutageError(f"Redis: {error}") from None
