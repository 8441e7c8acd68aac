"""Sees one record through to a final response: paid for once, and published with one content for each attempt."""

import logging
import threading
from typing import Self

from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.limits import MAX_ATTEMPTS
from claimledger.streams.judge.attempts import next_response
from claimledger.streams.judge.leases import Leases
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.on_file import OnFile, pair_of
from claimledger.streams.judge.threads import patiently
from claimledger.streams.kafka import Broker, Sender
from claimledger.validators import Procedure

log = logging.getLogger(__name__)


class Answerer:
    """Thread-safe, and safe beside any number of others. Making one may raise OutageError."""

    def __init__(self, broker: Broker, model: Model) -> None:
        self._model = model
        self._stop = model.stop
        self._leases = Leases(broker.settings, model.stop)
        self._leases.check()
        self._sender = Sender(broker)
        self._sending = threading.Lock()
        self.on_file = OnFile(broker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._leases.close()
        self.on_file.close()

    def is_answered(self, record: Record) -> bool:
        """Whether a final answer has been read."""
        return any(each.final and not each.error for each, _ in self.on_file.get(record))

    def owes(self, procedure: Procedure, record: Record, sent_at: int) -> bool:
        """Whether an attempt is due, as far as the responses have been read.

        One is when there is none; when a bounce under this model and text was cut short; or when the last call
        failed and the record has been sent again since.
        """
        filed = self.on_file.get(record)
        if not filed:
            return True
        last, at = filed[-1]
        if last.attempt >= MAX_ATTEMPTS:
            return False
        if last.final:
            return bool(last.error) and at < sent_at and not self.is_answered(record)
        return (last.model, last.procedure_digest) == (self._model.name, procedure.digest)

    def answer(self, procedure: Procedure, record: Record, sent_at: int) -> None:
        """Returns once the broker has a final response. Waits out outages, and raises StoppedError if told to stop."""
        with self._leases.hold(pair_of(record)) as lease:
            while True:
                # 1. Take the lease, and only then look at the topic: all that earlier holders published is there.
                draft = self._leases.take(lease)
                patiently(self._stop, self.on_file.catch_up)
                on_file = [each.response for each in self.on_file.get(record)]
                if draft:
                    # 3. Publish the draft, unless someone has answered meanwhile. Only then delete it.
                    if not on_file or on_file[-1].attempt < draft.attempt:
                        self._publish(draft)
                    self._leases.discard(lease)
                    continue
                # 2. Pay for the next attempt, and save it as the draft before anything else can go wrong.
                if not self.owes(procedure, record, sent_at):
                    return
                if (response := next_response(self._model, procedure, record, on_file)) is None:
                    return
                self._leases.save(lease, response)
                sent_at = 0  # one sending earns one try, however far ahead its clock was

    def _publish(self, response: Response) -> None:
        def send() -> None:
            with self._sending:
                self._sender.send("responses", response, f"{response.run_id}/{response.record_id}")
                self._sender.flush()

        patiently(self._stop, send)
        log.info("published a response", extra=response.model_dump(exclude={"response", "error"}))
