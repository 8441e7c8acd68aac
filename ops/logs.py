"""JSON logs on standard error, one object a line, without record content or secrets.

Log ids, positions and counts, never what an event holds. Fields passed as `extra=` become keys. An exception is
logged as its type and where it was raised: its message may quote a record, so only our own errors keep theirs.
"""

import json
import logging
import os
import re
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.settings import Settings

_HIDDEN = "***"
_SECRET_NAME = r"[\w.-]*(?:password|secret|passphrase|token|api[_.-]?key|user\.info|key\.pem)"
_SECRET_PATTERNS = (
    re.compile(r"(://)[^/\s]*(?=@)"),
    re.compile(rf"""(?<![\w.-])({_SECRET_NAME}["']?\s*(?:=|(?<=["']):)\s*)(?:"[^"]*"|'[^']*'|[^\s&]+)""", re.I),
    re.compile(r"\b(Bearer |Basic )[\w.~+/=-]{8,}"),
)
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}

# These log whole URLs, SQL or values at INFO and DEBUG.
_CHATTY = (
    *("aiohttp", "aiokafka", "asyncio", "clickhouse_connect", "faust", "mode"),
    *("httpcore", "httpcore2", "httpx", "httpx2", "urllib3", "uvicorn.access"),
)


def secrets_in(settings: Settings) -> list[str]:
    """The passwords in the settings' URLs, and the options whose names say that they are secret."""
    tables = (settings.kafka_options, settings.registry_options, *settings.sections.values())
    named = [str(value) for table in tables for name, value in table.items() if re.fullmatch(_SECRET_NAME, name, re.I)]
    urls = (settings.redis, settings.clickhouse, settings.schema_registry)
    in_urls = [found[1] for url in urls if (found := re.search(r"://[^:@]*:(.+)@", url or ""))]
    return [*named, *in_urls, *map(unquote, in_urls)]


def without_secrets(text: str, secrets: Iterable[str] = ()) -> str:
    """`text` without the given secrets, the user and password of any URL, or anything like `password=...`."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, _HIDDEN)
    for pattern in _SECRET_PATTERNS:
        text = pattern.sub(rf"\1{_HIDDEN}", text)
    return text


class JsonFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        super().__init__()
        self._secrets = tuple(secrets)

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._clean(_message(record)),
        }
        for name, value in vars(record).items():
            if name not in _STANDARD_FIELDS and isinstance(value, str | int | float):
                line.setdefault(name, self._clean(value) if isinstance(value, str) else value)
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = self._clean(_describe(error))
            frames = traceback.extract_tb(error.__traceback__)
            line["stack"] = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        return json.dumps(line)

    def _clean(self, text: str) -> str:
        return without_secrets(text, self._secrets)


def _describe(error: BaseException) -> str:
    if isinstance(error, ClaimledgerError | OSError):
        return f"{type(error).__name__}: {error}"
    return type(error).__name__


def _message(record: logging.LogRecord) -> str:
    """The message, in which an exception stands as its description, also where a library has spelled it out."""
    message = record.getMessage()
    candidates = [*(record.args or ()), record.msg, record.exc_info[1] if record.exc_info else None]
    for error in candidates:
        if isinstance(error, BaseException) and not isinstance(error, ClaimledgerError | OSError):
            for spelling in filter(None, (repr(error), str(error))):
                message = message.replace(spelling, _describe(error))
    return message


def configure(secrets: Iterable[str] = ()) -> None:
    """Send all logging and warnings to standard error as JSON, at `$CLAIMLEDGER_LOG_LEVEL` (default: info).

    `secrets` are hidden wherever they appear. Safe to call again.
    """
    level = os.environ.get("CLAIMLEDGER_LOG_LEVEL") or "info"
    if level.lower() not in ("debug", "info", "warning", "error"):
        raise ClaimledgerError(f"CLAIMLEDGER_LOG_LEVEL must be debug, info, warning or error, not {level!r}")
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(secrets))
    logging.basicConfig(handlers=[handler], level=level.upper(), force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(max(logging.WARNING, logging.root.level))
