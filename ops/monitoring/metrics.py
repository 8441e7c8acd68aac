"""What `serve` shows at /metrics. Labels name pipelines, procedures, states and codes, and nothing from a record."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Final, get_args

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric

from claimledger.ledger.checkpoint import Checkpoint
from claimledger.ledger.feed import behind
from claimledger.ledger.ledger import Ledger
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.outputs import State
from claimledger.schemas.topics import TOPICS
from claimledger.streams.clock import milliseconds
from claimledger.streams.worker import AGENTS

log = logging.getLogger(__name__)

_FRESH_SECONDS: Final = 2.0
"""Anyone may ask, so the queries run at most this often."""

_ALERT_STATES: Final = ("gap", "failed", "silent", "undeclared")


class Metrics:
    """A figure that cannot be had is left out, never shown as 0: the rules notice what is missing."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._turn = threading.Lock()
        self._text, self._stale_at = b"", 0.0

    def text(self) -> bytes:
        with self._turn:
            if time.monotonic() >= self._stale_at:
                self._text = generate_latest(self)
                self._stale_at = time.monotonic() + _FRESH_SECONDS
            return self._text

    def collect(self) -> Iterator[Metric]:
        writer = self._ledger.writer
        state = _or_nothing(self._runs, self._verdicts, self._clocks) if writer.current else []
        lag = _or_nothing(self._lag) if writer.trouble is None else []
        sound = bool(state and lag)
        yield _gauge("ledger_up", "1 when the ledger is being written, and every other metric is present.", sound)
        yield from state + lag

    def _runs(self) -> Iterator[Metric]:
        totals = self._ledger.run_totals()
        pipelines = sorted({row["pipeline"] for row in totals})
        runs = Counter({(pipeline, state): 0 for pipeline in pipelines for state in get_args(State)})
        alerts = Counter({(pipeline, state): 0 for pipeline in pipelines for state in _ALERT_STATES})
        gaps, found, judged = (Counter({(pipeline,): 0 for pipeline in pipelines}) for _ in range(3))
        for row in totals:
            pipeline, state = row["pipeline"], row["state"]
            runs[pipeline, state] = row["runs"]
            found[pipeline,] += row["records_found"]
            judged[pipeline,] += row["records_judged"]
            if state in _ALERT_STATES:
                alerts[pipeline, state] = row["alerts"]
            if state == "gap":
                gaps[pipeline,] = row["alerting_gap"]
        yield _gauges("gap_records", "Records found and not judged, in unacknowledged gaps.", "pipeline", gaps)
        yield _gauges("runs", "Runs by their latest state, and present silences.", "pipeline state", runs)
        yield _gauges("unacknowledged_runs", "Those that need a person.", "pipeline state", alerts)
        yield _gauges("found_records", "Records that the runs found.", "pipeline", found)
        yield _gauges("judged_records", "Records that have a verdict on an answer.", "pipeline", judged)

    def _verdicts(self) -> Iterator[Metric]:
        totals = {(row["procedure_id"], row["status"]): row for row in self._ledger.verdict_totals()}
        standing = {labels: row["verdicts"] for labels, row in totals.items()}
        recent = {
            (procedure, status, period): totals.get((procedure, status), {}).get(period, 0)
            for procedure in sorted({procedure for procedure, _ in totals if procedure})
            for status in ("verified", "requires_investigation")
            for period in ("last_hour", "week_before")
        }
        findings = {(code,): count for code, count in self._ledger.finding_totals().items()}
        yield _gauges("verdicts", "Standing verdicts.", "procedure status", standing)
        yield _gauges(
            "recent_answers", "Standing verdicts on answers, less rejudges.", "procedure status period", recent
        )
        yield _gauges("findings", "Verdicts that have a finding with this code.", "code", findings)
        yield _gauge("queue_verdicts", "Verdicts that await a reviewer.", self._ledger.queue_length())
        yield _gauge("ledger_passed_over_events", "Events that could not be stored.", self._ledger.passed_over_count())

    def _clocks(self) -> Iterator[Metric]:
        ledger, now = self._ledger, self._ledger.clock()
        oldest = ledger.oldest_pending(since=now - milliseconds(ledger.settings.horizon_seconds))
        age = 0 if oldest is None else max(0, now - oldest) / 1000
        yield _gauge("oldest_pending_seconds", "Age of the oldest record or response that has no verdict.", age)
        yield _gauge(
            "reconciler_overdue", "1 when a window should have closed, and none has.", ledger.reconciler_overdue()
        )
        if (end := ledger.last_window_end()) is not None:
            yield _gauge("last_window_timestamp_seconds", "When the latest reported window ended.", end / 1000)

    def _lag(self) -> Iterator[Metric]:
        broker = self._ledger.broker
        read = {agent.name: (agent.topics, broker.committed(agent.name, agent.topics)) for agent in AGENTS}
        read["ledger"] = (tuple(TOPICS), Checkpoint.load(self._ledger.database).offsets)
        starts, ends = broker.starts(TOPICS), broker.ends(TOPICS)
        lag = {
            (consumer, topic): behind(offsets, starts, {at: end for at, end in ends.items() if at[0] == topic})
            for consumer, (topics, offsets) in read.items()
            for topic in topics
        }
        yield _gauges("consumer_lag_events", "Events that a consumer has yet to finish.", "consumer topic", lag)


def _or_nothing(*sources: Callable[[], Iterator[Metric]]) -> list[Metric]:
    try:
        return [metric for source in sources for metric in source()]
    except ClaimledgerError as error:
        log.warning("some metrics are left out: %s", error)
        return []


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"claimledger_{name}", meaning, value=float(value))


def _gauges(name: str, meaning: str, labels: str, values: Mapping[Any, float]) -> Metric:
    """`values` is keyed by a tuple of the labels' values."""
    family = GaugeMetricFamily(f"claimledger_{name}", meaning, labels=labels.split())
    for names, value in sorted(values.items()):
        family.add_metric(names, value)
    return family
