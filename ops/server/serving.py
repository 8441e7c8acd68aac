"""Runs the web application, with the ledger's writer in a thread beside it."""

import gc
import logging
import signal
import socket
import threading
import time
from typing import Final

import uvicorn

from claimledger.ops.console import site
from claimledger.ops.server.address import announced
from claimledger.ops.server.app import create_app
from claimledger.ops.server.backend import Backend
from claimledger.schemas.errors import ClaimledgerError, OutageError
from claimledger.streams.settings import Settings

log = logging.getLogger(__name__)

_LOCK_SECONDS: Final = 10
"""A command may have the embedded ledger open for a moment."""


def serve(settings: Settings, host: str, port: int) -> bool:
    """Until SIGINT or SIGTERM. Returns False if the writer broke down instead."""
    settings.require("kafka")
    with _listen(host, port) as listener, _open(settings) as backend:
        app = create_app(backend, lambda app: site.install(app, settings))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5))
        stop, broken = threading.Event(), threading.Event()

        def write() -> None:
            try:
                backend.writer.run(stop)
            except Exception:
                log.exception("the ledger's writer broke down")
                broken.set()
                server.should_exit = True

        for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again, which must not end us
            signal.signal(number, server.handle_exit)
        writer = threading.Thread(target=write, name="ledger-writer")
        url = _url(host, listener.getsockname()[1])
        with announced(settings.home, url):
            log.info("the console and the API are at %s", url)
            gc.freeze()
            gc.set_threshold(50_000)  # a batch makes many objects and no cycles, so collecting in it finds nothing
            writer.start()
            try:
                server.run([listener])
            finally:
                stop.set()
                writer.join()
    return not broken.is_set()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ClaimledgerError(f"cannot listen on {host}, port {port}: {error.strerror}") from None


def _open(settings: Settings) -> Backend:
    while True:
        try:
            return Backend(settings, wait_seconds=_LOCK_SECONDS)
        except OutageError as error:
            log.warning("waiting: %s", error)
            time.sleep(2)


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
