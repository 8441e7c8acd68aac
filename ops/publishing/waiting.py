"""Waits for a run's verdicts, and reads them from the topics."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from claimledger.ops.publishing.earlier import events_of_run
from claimledger.ops.publishing.joined import verdict_ends_once_joined
from claimledger.ops.terminal import counted, progress, warn
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.outputs import Reconciliation, VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams.clock import milliseconds, now
from claimledger.streams.kafka import Broker, Offsets, Reader, reached

_GRACE_SECONDS = 20
_RECONCILER_SECONDS = 60
_READ_BACK_AT_ONCE = 2000


class _Standing(NamedTuple):
    rank: int
    kind: str
    held_until: int
    position: Position


class RunResult:
    """Follows one run from `starts`, on the verdict topics and `reconciliation`. It keeps positions, not verdicts."""

    def __init__(self, broker: Broker, run_id: str, starts: Offsets) -> None:
        self._broker = broker
        self._run_id = run_id
        self._starts = starts
        self._standing: dict[str, _Standing] = {}
        self._alone: dict[str, Position] = {}
        self.reconciliation: Reconciliation | None = None
        self.unanswered: list[str] = []
        """Ids that have no verdict, since they were declared and nothing of them came."""

    def wait(self, record_ids: set[str], retries_may_follow: bool) -> None:
        """Blocks until the join has read what was sent, and each id has a verdict or is well past the deadline."""
        ends = verdict_ends_once_joined(self._broker)
        waiting, told, began = set(record_ids), False, time.monotonic()
        with Reader(self._broker) as reader, progress("Waiting for verdicts", len(record_ids)) as show:
            reader.assign(self._starts)
            while waiting or not reached(reader.positions, ends):
                self._take(reader)
                if reached(reader.positions, ends):
                    waiting = {each for each in waiting if not self._settled(each, retries_may_follow)}
                    show(len(record_ids) - len(waiting))
                    if self._overdue() and time.monotonic() - began > _GRACE_SECONDS:
                        self.unanswered = sorted(waiting - self._standing.keys())
                        break
                    if waiting and not told and time.monotonic() - began > 1:
                        warn(f"Waiting for {counted(len(waiting), 'record')}, at most until the run's deadline.")
                        told = True
            give_up = time.monotonic() + _RECONCILER_SECONDS
            while not self._reconciled() and time.monotonic() < give_up:
                self._take(reader)

    def verdicts(self) -> Iterator[VerdictEvent]:
        """The verdict that stands for each record, and those that stand alone."""
        positions = iter([*(each.position for each in self._standing.values()), *self._alone.values()])
        with Reader(self._broker) as reader:
            while chunk := list(islice(positions, _READ_BACK_AT_ONCE)):
                messages = reader.read_back(chunk)
                if len(messages) < len(chunk):
                    raise ClaimledgerError("Retention has removed some of the run's verdicts from Kafka.")
                for position in chunk:
                    yield self._broker.codec.decode_as(VerdictEvent, messages[str(position)].value)

    def _take(self, reader: Reader) -> None:
        messages = reader.poll(2000, 0.2)
        verdicts = [message for message in messages if message.topic in VERDICT_TOPICS]
        for message, event in events_of_run(self._broker, VerdictEvent, verdicts, self._run_id):
            known = self._standing.get(event.record_id or "")
            if event.record_id is None or (known and not event.rank):
                self._alone[event.verdict_id] = message.position
            elif known is None or event.rank > known.rank:
                self._standing[event.record_id] = _Standing(
                    event.rank, event.kind, event.held_until or 0, message.position
                )
        reports = [message for message in messages if message.topic == "reconciliation"]
        for _, report in events_of_run(self._broker, Reconciliation, reports, self._run_id):
            if self.reconciliation is None or report.revision > self.reconciliation.revision:
                self.reconciliation = report

    def _settled(self, record_id: str, retries_may_follow: bool) -> bool:
        standing = self._standing.get(record_id)
        return standing is not None and not (retries_may_follow and standing.held_until > now())

    def _overdue(self) -> bool:
        report = self.reconciliation
        if report is None or report.state in ("in_flight", "lagging"):
            return False
        return now() > (report.deadline_at or report.as_of) + milliseconds(_GRACE_SECONDS)

    def _reconciled(self) -> bool:
        """The reconciler has said what it can say now. After a failed call or a conflict, that takes the deadline."""
        report = self.reconciliation
        kinds = [each.kind for each in self._standing.values()]
        if report is None or report.state in ("in_flight", "lagging"):
            return bool(set(kinds) - {"answer", "timeout"}) or (report is not None and report.found > len(kinds))
        return report.state != "gap" or report.judged + report.unexpected_count >= kinds.count("answer")
