"""A worker's /metrics and /healthz. They need no sign-in, and hold no record content."""

import json
import threading
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.engine.runner import Runner


class _Agents(Collector):
    def __init__(self, runners: Sequence[Runner]) -> None:
        self._runners = runners

    def collect(self) -> Iterator[Metric]:
        for name, about in (
            ("events", "Events that the agent has finished with."),
            ("outputs", "Events that the agent has published."),
            ("outages", "Times that the agent has had to wait for a service."),
        ):
            counter = CounterMetricFamily(f"claimledger_worker_{name}", about, labels=["agent"])
            for runner in self._runners:
                counter.add_metric([runner.agent.name], runner.counts[name])
            yield counter
        active = GaugeMetricFamily("claimledger_worker_active", "1 unless standing by or waiting.", labels=["agent"])
        waiting = GaugeMetricFamily("claimledger_worker_waiting", "1 while a service is away.", labels=["agent"])
        for runner in self._runners:
            active.add_metric([runner.agent.name], runner.active)
            waiting.add_metric([runner.agent.name], runner.outage is not None)
        yield from (active, waiting)


def serve_status(host: str, port: int, runners: Sequence[Runner]) -> int:
    """Serves from a thread of its own, and returns the port. `runners` may be filled in later."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Agents(runners))

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                self._reply(HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(registry))
            elif path == "/healthz":
                states = {runner.agent.name: runner.state for runner in runners}
                well = bool(states) and all(state in ("active", "standby") for state in states.values())
                body = json.dumps({"status": "ok" if well else "waiting", "agents": states}).encode()
                self._reply(HTTPStatus.OK if well else HTTPStatus.SERVICE_UNAVAILABLE, "application/json", body)
            else:
                self._reply(HTTPStatus.NOT_FOUND, "text/plain", b"A worker serves /metrics and /healthz.\n")

        def _reply(self, status: HTTPStatus, content_type: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Scrapes are not worth a line each."""

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise ClaimledgerError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
