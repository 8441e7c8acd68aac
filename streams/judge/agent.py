"""The judge's loop: read records, hand each to a thread, and commit what is done."""

import logging
import time
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Final

from claimledger.schemas.errors import OutageError, UnreadableError
from claimledger.schemas.inputs import Record
from claimledger.schemas.position import digest
from claimledger.streams import clock
from claimledger.streams.catalog import LiveCatalog
from claimledger.streams.judge.answerer import Answerer
from claimledger.streams.judge.backlog import Backlog
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.threads import StoppedError, patiently, pause, start
from claimledger.streams.kafka import Broker, Message, Offsets, Reader
from claimledger.validators import Procedure

log = logging.getLogger(__name__)

_BATCH: Final = 100
_COMMIT_SECONDS: Final = 1.0
_FINISH_SECONDS: Final = 20.0
"""How long a stop waits for calls that are under way. Supervisors commonly kill after 30."""


def run_judge(broker: Broker, model: Model) -> None:
    """Runs until `model.stop` is set. Outages are waited out; anything else is raised, with nothing more committed."""
    chosen = sorted(set(model.options.procedures))
    group = f"judge.{digest(*chosen)[:12]}" if chosen else "judge"
    with suppress(StoppedError):
        patiently(model.stop, lambda: broker.ensure_topics(["records", "responses", "procedures"]))
        with patiently(model.stop, lambda: Answerer(broker, model)) as answerer:
            patiently(model.stop, answerer.on_file.catch_up)
            with Reader(broker, group) as member, Reader(broker) as reader:
                log.info("the judge has started", extra={"group": broker.full_name(group), "model": model.name})
                Judge(broker, model, answerer, group, member, reader).run()


class Judge:
    """`member` only keeps our place in the group, and is polled however slow the model is. `reader` reads."""

    def __init__(
        self, broker: Broker, model: Model, answerer: Answerer, group: str, member: Reader, reader: Reader
    ) -> None:
        self._broker, self._answerer, self._group, self._member, self._reader = broker, answerer, group, member, reader
        self._options, self._stop = model.options, model.stop
        self._horizon = round(broker.settings.horizon_seconds * 1000)
        self._catalog = LiveCatalog(broker)
        self._catalog_end: Offsets = {}
        self._backlog = Backlog()
        self._unread: deque[Message] = deque()
        self._running: dict[Future[None], Message] = {}
        self._rebalances = 0
        self._committed: Offsets = {}
        self._committed_at = 0.0

    def run(self) -> None:
        self._member.subscribe(["records"])
        with suppress(StoppedError):
            while not self._stop.is_set():
                patiently(self._stop, self._turn)
        log.info("stopping", extra={"records_under_way": len(self._running)})
        wait(self._running, _FINISH_SECONDS)
        self._collect()
        with suppress(OutageError):  # what was answered is on file, so reading it again costs nothing
            self._commit()

    def _turn(self) -> None:
        self._collect()
        self._follow_group()
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self._commit()
        if len(self._running) >= self._options.concurrency:
            wait(self._running, 0.2, FIRST_COMPLETED)
            return
        if not self._unread:
            self._unread.extend(self._reader.poll(_BATCH, 0.05 if self._running else 0.5))
        if self._unread or self._backlog.oldest_parked() is not None:
            self._follow_procedures()
            self._answerer.on_file.catch_up()
        while self._unread and len(self._running) < self._options.concurrency:
            self._consider(self._unread[0])
            self._unread.popleft()

    def _follow_group(self) -> None:
        """Calls under way go on after a rebalance. Their leases make the partition's new owner wait for them."""
        self._member.poll(1, 0)
        if self._member.rebalances == self._rebalances:
            return
        ours = self._member.assigned
        self._member.pause(ours)
        starts = self._broker.offsets_at(["records"], clock.now() - self._horizon)
        starts |= self._broker.committed(self._group, ["records"])
        self._reader.assign({partition: starts.get(partition, 0) for partition in ours})
        self._unread.clear()
        self._backlog.unpark()
        self._committed, self._rebalances = {}, self._member.rebalances

    def _follow_procedures(self) -> None:
        """Goes back to the parked records when a procedure has changed, or to let go of those past the horizon."""
        end = self._broker.ends(["procedures"])
        changed = end != self._catalog_end
        if changed:
            self._catalog.refresh()
            self._catalog_end = end
        oldest = self._backlog.oldest_parked()
        if oldest is not None and (changed or oldest < clock.now() - 1.1 * self._horizon):
            self._reader.assign(self._read_until() | self._backlog.unpark())
            self._unread.clear()

    def _consider(self, message: Message) -> None:
        try:
            record = self._broker.codec.decode_as(Record, message.value)
        except UnreadableError:
            return  # the join reports it
        chosen, now = self._options.procedures, clock.now()
        if (chosen and record.procedure_id not in chosen) or message.arrived(now) < now - self._horizon:
            return
        procedure, problem = self._catalog.resolve(record.procedure_id, record.procedure_version, message.timestamp)
        if problem or procedure is None:
            if not self._answerer.is_answered(record) and self._backlog.park(message):
                names = {"procedure_id": record.procedure_id, "position": message.place}
                log.warning("a record waits until its procedure is in force", extra=names)
        elif self._answerer.owes(procedure, record, message.timestamp) and self._backlog.open(message):
            self._running[start(lambda: self._answer(procedure, record, message.timestamp))] = message

    def _answer(self, procedure: Procedure, record: Record, sent_at: int) -> None:
        pause(self._stop, self._options.grace_seconds - max(0, clock.now() - sent_at) / 1000)
        self._answerer.answer(procedure, record, sent_at)

    def _collect(self) -> None:
        for future in [each for each in self._running if each.done()]:
            message = self._running.pop(future)
            with suppress(StoppedError):
                future.result()
                self._backlog.close(message)

    def _read_until(self) -> Offsets:
        return self._reader.positions | {message[:2]: message.offset for message in reversed(self._unread)}

    def _commit(self) -> None:
        self._committed_at = time.monotonic()
        done = self._backlog.done_until(self._read_until())
        if done != self._committed and self._member.rebalances == self._rebalances:
            self._member.commit(done)
            self._committed = done
