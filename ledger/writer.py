"""Copies every topic into the ledger: at least once, which the queries count once."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from typing import Final

from claimledger.ledger.checkpoint import Checkpoint, CheckpointMovedError, listed, unlisted
from claimledger.ledger.database import Database
from claimledger.ledger.feed import Feed, behind, topic_ids
from claimledger.ledger.rows import TABLE_OF
from claimledger.ledger.store import Store
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.topics import TOPICS
from claimledger.streams.kafka import Broker, Message, Offsets, Reader, reached

log = logging.getLogger(__name__)

_CHECK_SECONDS: Final = 2.0
_DEATHS_TO_SPLIT: Final = 2
_DEATHS_TO_PASS_OVER: Final = 3
_PIECE: Final = 100


class Writer:
    """One thread writes, with `run` or `catch_up`. Any may call `empty`, and read `current` and `trouble`."""

    def __init__(self, database: Database, broker: Broker, prepare: Callable[[], None]) -> None:
        """`prepare` makes the tables. It is called again after each failure, since they may have gone."""
        self._database = database
        self._broker = broker
        self._prepare = prepare
        self._turn = threading.RLock()
        self._feed: Feed | None = None
        self._store = Store(database, broker)
        self._checkpoint = Checkpoint()
        self._tables: set[str] = set()
        self._first_ends: Offsets = {}
        self._first_start = True
        self._checked = 0.0
        self.current = False
        """It has stored all that the topics held when it last started, so the ledger is not half written."""
        self.trouble: str | None = None
        """Why it is waiting, if it is."""

    def run(self, stop: threading.Event) -> None:
        """Until `stop` is set. Waits out every outage."""
        while not stop.is_set():
            try:
                self.step()
            except ClaimledgerError as error:
                if str(error) != self.trouble:
                    log.warning("the ledger's writer is waiting: %s", error)
                self.trouble = str(error)
                stop.wait(1)
            else:
                self.trouble = None
                time.sleep(0.001)  # lets a thread that waits in `empty` take its turn

    def catch_up(self, report: Callable[[int], None] = lambda _behind: None) -> None:
        """Returns once all that the topics hold now is stored. May raise OutageError."""
        self.step()
        starts, ends = self._broker.starts(TOPICS), self._broker.ends(TOPICS)
        while left := behind(Checkpoint.load(self._database).offsets, starts, ends):
            report(left)
            self.step()

    def empty(self) -> None:
        """Removes every row, so that all is written again. The checkpoint goes first, in case this is cut short."""
        with self._turn:
            self.close()
            self.current = False
            self._prepare()
            for table in ("checkpoints", *sorted(set(TABLE_OF.values())), "resends", "passed_over", "checkpoints"):
                self._database.run("TRUNCATE TABLE {table:Identifier}", table=table)

    def close(self) -> None:
        with self._turn:
            if self._feed:
                self._feed.close()
            self._feed = None

    def step(self) -> None:
        """Writes one batch. After any failure, the next step starts again from the stored checkpoint."""
        with self._turn:
            try:
                if self._database.reopen_if_replaced():
                    raise CheckpointMovedError
                feed = self._feed = self._feed or self._start()
                messages = feed.batch()
                if feed.offsets != self._checkpoint.offsets:
                    self._write(messages, feed.offsets)
                self.current = self.current or reached(self._checkpoint.offsets, self._first_ends)
                if time.monotonic() - self._checked > _CHECK_SECONDS:
                    self._check()
            except CheckpointMovedError:
                log.warning("the ledger is not as this writer left it: going on from the ledger's own checkpoint")
                self.current = False
                self.close()
            except BaseException:
                self.close()
                raise

    def _write(self, messages: Sequence[Message], ends: Offsets, deaths: int = 0) -> None:
        """The order that safety rests on."""
        # 1. Say what is being tried, so that a death in it is known afterwards. This also notices a rollback.
        self._save(trying=listed(ends), deaths=deaths)
        # 2. Insert the rows. Dying here leaves some, which the next try repeats.
        try:
            self._store.add(messages)
        except (ClaimledgerError, KeyboardInterrupt):
            self._save(trying=[], deaths=0)  # not the batch's fault
            raise
        # 3. Only then move on.
        self._move_on(ends)

    def _move_on(self, ends: Offsets) -> None:
        self._save(next_offsets=listed(self._checkpoint.offsets | ends), trying=[], deaths=0)

    def _save(self, **changes: object) -> None:
        self._checkpoint = self._checkpoint.then(self._database, **changes)

    def _check(self) -> None:
        """Notices, also when nothing comes, a change to the ledger or to the topics."""
        self._checked = time.monotonic()
        self._checkpoint.confirm(self._database)
        if not self._tables <= self._database.tables():
            raise CheckpointMovedError
        same_partitions = set(self._broker.partitions(TOPICS)) == self._checkpoint.offsets.keys()
        if not same_partitions or topic_ids(self._broker) != self._checkpoint.topic_ids:
            self.close()

    def _start(self) -> Feed:
        self._prepare()
        self._tables = self._database.tables()
        self._broker.ensure_topics()
        self._store = Store(self._database, self._broker)  # its catalog must not outlive a topic that is made anew
        self._checkpoint = Checkpoint.load(self._database)
        self._fit_to_topics()
        self.current = self.current and self._checkpoint.number > 1
        if self._first_start and self._checkpoint.trying:
            self._save(deaths=self._checkpoint.deaths + 1)
        self._first_start = False
        if self._checkpoint.trying:
            self._try_again(unlisted(self._checkpoint.trying), self._checkpoint.deaths)
        return Feed(self._broker, self._checkpoint.offsets)

    def _fit_to_topics(self) -> None:
        """Gives each partition an offset that it has, and records what retention removed before it was stored."""
        ids, starts = topic_ids(self._broker), self._broker.starts(TOPICS)
        self._first_ends = self._broker.ends(TOPICS)
        stored, offsets = self._checkpoint.offsets, dict(starts)
        for (topic, number), start in starts.items():
            offset = stored.get((topic, number))
            if offset is None:
                continue
            if ids[topic] != self._checkpoint.topic_ids.get(topic) or offset > self._first_ends[topic, number]:
                log.warning("%s:%s has started again, so it is read from its start", topic, number)
            elif offset < start:
                reason = f"retention removed the {start - offset:,} events from here on before they were stored"
                self._store.pass_over(Message(topic, number, offset, 0, None), reason)
            else:
                offsets[topic, number] = offset
        if offsets != stored or ids != self._checkpoint.topic_ids:
            deleted = self._checkpoint.deleted_by(ids)
            self._save(next_offsets=listed(offsets), topic_ids=ids, deleted=deleted, trying=[], deaths=0)

    def _try_again(self, ends: Offsets, deaths: int) -> None:
        """Writes the batch that the last process died in. If that keeps happening: in pieces, then event by event."""
        with Reader(self._broker) as reader:
            messages = [message for batch in reader.read(self._checkpoint.offsets, ends) for message in batch]
        if len(messages) == 1 and deaths >= _DEATHS_TO_PASS_OVER:
            self._store.pass_over(messages[0], "the process ended each time that it was being stored")
        elif len(messages) <= 1 or deaths < _DEATHS_TO_SPLIT:
            self._write(messages, ends, deaths)
        else:
            size = _PIECE if len(messages) > _PIECE else 1
            for start in range(0, len(messages), size):
                piece = messages[start : start + size]
                self._write(piece, {message[:2]: message.offset + 1 for message in piece}, _DEATHS_TO_SPLIT - 1)
        self._move_on(ends)
