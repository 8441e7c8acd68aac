"""Whether Redis answers, runs scripts, and keeps what it is given."""

from collections.abc import Iterator, Mapping
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from claimledger.ops.doctor.result import Result
from claimledger.streams.settings import Settings

_NEARLY_FULL = 0.9


def examine(settings: Settings) -> Iterator[Result]:
    if settings.redis is None:
        yield Result("fail", "Redis", "is not configured", "run `claimledger up`, or set CLAIMLEDGER_REDIS")
        return
    try:
        with redis.Redis.from_url(settings.redis, socket_timeout=5, retry=Retry(NoBackoff(), 0)) as client:
            client.eval("return redis.call('EXISTS', KEYS[1])", 1, f"{settings.prefix}doctor")
            info = client.info()
    except (redis.RedisError, ValueError, TypeError, OSError) as error:
        yield Result("fail", "Redis", f"{settings.redis}: {error}", _hint(error))
        return
    summary = f"{settings.redis}, version {info.get('redis_version')}, noeviction"
    yield from list(_problems(info)) or [Result("ok", "Redis", summary)]


def _hint(error: Exception) -> str:
    if isinstance(error, redis.AuthenticationError):
        return "put the password in the URL, percent-encoded, with the user if it has one: USER:PASSWORD@HOST"
    if isinstance(error, redis.exceptions.NoPermissionError):
        return "allow this user scripts, INFO, and the keys that start with the prefix"
    if "certificate" in str(error).lower():
        return "add ?ssl_ca_certs=/path/to/ca.pem to the URL"
    return "check CLAIMLEDGER_REDIS: redis://host:6379/0, or rediss:// for TLS"


def _problems(info: Mapping[str, Any]) -> Iterator[Result]:
    if (policy := info.get("maxmemory_policy")) != "noeviction":
        why = f"maxmemory-policy is {policy}: Redis may drop a waiting pair without a word"
        yield Result("fail", "Redis", why, "CONFIG SET maxmemory-policy noeviction, and the same in redis.conf")
    if int(str(info.get("redis_version", 7)).split(".")[0]) < 7:
        yield Result("fail", "Redis", f"version {info['redis_version']} is too old", "use Redis 7 or later")
    if info.get("cluster_enabled"):
        yield Result("fail", "Redis", "is a cluster, and one script uses many keys", "use a single primary")
    if info.get("role") == "slave":
        yield Result("fail", "Redis", "is a read-only replica", "point CLAIMLEDGER_REDIS at the primary")
    if info.get("maxmemory") and info["used_memory"] > _NEARLY_FULL * info["maxmemory"]:
        why = f"uses {info['used_memory_human']} of {info['maxmemory_human']}; when it is full, workers wait"
        yield Result("warn", "Redis", why, "raise maxmemory, or lower horizon_seconds")
    if info.get("aof_enabled") == 0:
        why = "appendonly is off, so each restart of Redis means a replay from Kafka"
        yield Result("warn", "Redis", why, "CONFIG SET appendonly yes, and the same in redis.conf")
