"""The ledger, with the few things that people do through it. Each of those is an event."""

import threading
from collections.abc import Callable
from functools import cached_property

from claimledger.ledger.filters import RunFilter
from claimledger.ledger.ledger import Ledger
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Acknowledgement, Review
from claimledger.streams.client import Client


class NotFoundError(ClaimledgerError):
    """The ledger has no such run or verdict."""


class Backend(Ledger):
    """Safe from any thread."""

    _sending = threading.Lock()

    @cached_property
    def _client(self) -> Client:
        return Client(self.settings)

    def send(self, event: Review | Acknowledgement) -> None:
        """Returns once the broker has it. Raises OutageError otherwise."""
        if isinstance(event, Review) and event.verdict_position is None:
            event = event.model_copy(update={"verdict_position": self.position_of(event.verdict_id)})
        with self._sending:
            self._client.send(event)
            self._client.flush()

    def acknowledge(self, event: Acknowledgement) -> Acknowledgement:
        """Sends it, for the revision that stands now unless it names one. Refuses when nothing is wrong."""
        if event.run_id:
            status = self.run_status(event.run_id)
            if status is None:
                raise NotFoundError(f"the ledger has no run {event.run_id!r}")
            if not (status.alerting or status.acknowledged):
                raise ClaimledgerError(f"run {event.run_id!r} is {status.state}, so there is nothing to acknowledge")
        elif silences := self.runs(RunFilter(pipeline=event.pipeline, state="silent")).items:
            status = silences[0]
        else:
            raise ClaimledgerError(f"pipeline {event.pipeline!r} is not silent, so there is nothing to acknowledge")
        revision = status.revision if event.revision is None else event.revision
        event = event.model_copy(update={"pipeline": status.pipeline, "revision": revision})
        self.send(event)
        return event

    def rebuild(self, report: Callable[[int], None]) -> None:
        """Empties the ledger and writes it again, telling `report` how many events are left."""
        self.writer.empty()
        self.writer.catch_up(report)
