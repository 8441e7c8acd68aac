"""What pipelines and consumers call."""

import json
import uuid
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Final, Self

from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Acknowledgement, ProcedureEvent, Record, Response, Review, Run
from claimledger.schemas.limits import MAX_TEXT_BYTES
from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.schemas.topics import INPUT_TOPICS, TOPICS, VERDICT_TOPICS
from claimledger.streams.catalog import LiveCatalog
from claimledger.streams.following import follow
from claimledger.streams.kafka import Broker, Sender
from claimledger.streams.open_run import OpenRun, declaration
from claimledger.streams.settings import Settings
from claimledger.validators import Procedure

InputEvent = Run | Record | Response | Review | ProcedureEvent | Acknowledgement

_TOPIC_OF: Final = {TOPICS[name].model: name for name in INPUT_TOPICS}


class Client:
    """For one thread. Leaving its `with` block waits until the broker has everything that was sent.

    Calls raise OutageError when Kafka cannot be reached, and ClaimledgerError for what the caller must put right.
    """

    def __init__(self, settings: Settings | None = None, *, home: str | Path | None = None) -> None:
        self.settings = settings or Settings.load(home)
        self.broker = Broker(self.settings)
        self._catalog = LiveCatalog(self.broker)
        self._ensured: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()

    @cached_property
    def _sender(self) -> Sender:
        return Sender(self.broker)

    def _ensure(self, *topics: str) -> None:
        """So that a broker that creates topics on first use does not do so with its own retention."""
        if not self._ensured.issuperset(topics):
            self.broker.ensure_topics(topics)
            self._ensured.update(topics)

    def run(
        self,
        pipeline: str,
        procedure: str | Procedure,
        *,
        run_id: str | None = None,
        version: str | None = None,
        deadline_seconds: float | None = None,
        every_seconds: float | None = None,
        rejudges: str | None = None,
    ) -> OpenRun:
        """One run of a pipeline, for a `with` block. `procedure` is an id, or a procedure to publish if it is new."""
        run = Run(
            run_id=run_id or f"{pipeline}-{uuid.uuid4().hex[:12]}",
            pipeline=pipeline,
            found=0,
            deadline_seconds=deadline_seconds,
            every_seconds=every_seconds,
            rejudges=rejudges,
        )
        if isinstance(procedure, Procedure):
            self.publish_procedure(procedure)
            return OpenRun(self, run, procedure)
        return OpenRun(self, run, self.procedure(procedure, version))

    def declare(self, run: Run, record_ids: Iterable[str]) -> None:
        """Sends the run with these ids, over as many events as they need. Declaring it again changes nothing."""
        for event in declaration(run, record_ids):
            self.send(event)
        self.flush()

    def send(self, event: InputEvent) -> None:
        """Queues an event for its topic. Text over the limit is cut just past it, so that it is refused, not lost."""
        topic = _TOPIC_OF[type(event)]
        self._ensure(topic)
        key = None
        if isinstance(event, Record | Response):
            key = f"{event.run_id}/{event.record_id}"
            for field in ("payload", "response"):
                if len(text := getattr(event, field, None) or "") > MAX_TEXT_BYTES // 4:
                    cut = text.encode("utf-8", "backslashreplace")[: MAX_TEXT_BYTES + 4].decode("utf-8", "ignore")
                    event = event.model_copy(update={field: cut})
        self._sender.send(topic, event, key)

    def send_unreadable(self, topic: str, cause: str, text: str = "") -> None:
        """Puts input that the caller could not read before a person. `cause` is shown; `text` stays on the topic."""
        self._ensure(topic)
        self._sender.send_bytes(topic, json.dumps({"unreadable": cause[:500], "text": text[:50_000]}).encode())

    def flush(self) -> None:
        """Returns once the broker has acknowledged everything sent."""
        if "_sender" in self.__dict__:
            self._sender.flush()

    def catalog(self) -> LiveCatalog:
        """The procedures as they stand now."""
        self._ensure("procedures")
        self._catalog.refresh()
        return self._catalog

    def procedure(self, procedure_id: str, version: str | None = None) -> Procedure:
        """That version or, by default, the one in force."""
        procedure, _ = self.catalog().resolve(procedure_id, version)
        if procedure is None:
            named = f"{procedure_id} version {version}" if version else procedure_id
            raise ClaimledgerError(f"no procedure {named} is published: see `claimledger procedure publish`")
        return procedure

    def publish_procedure(self, procedure: Procedure, by: str = "") -> bool:
        """Whether it was new. The same text again does nothing; other text under the same version is refused."""
        known = self.catalog().get(procedure.id, procedure.version)
        if known is None:
            self.send(
                ProcedureEvent(
                    action="published",
                    by=by or procedure.authors[0],
                    text=procedure.text,
                    procedure_id=procedure.id,
                    version=procedure.version,
                    digest=procedure.digest,
                )
            )
            self.flush()
        if self.procedure(procedure.id, procedure.version).digest != procedure.digest:
            raise ClaimledgerError(
                f"{procedure.id} version {procedure.version} is already published with other text. "
                "A version never changes: give this text a new version"
            )
        return known is None

    def verified(
        self, group: str, *, rejudged: bool = False, idle_seconds: float | None = None
    ) -> Iterator[VerdictEvent]:
        """Verified verdicts, at least once each; one counts as done when the loop asks for the next.

        It ends after `idle_seconds` without any; by default, never. Rejudged runs are left out unless asked for.
        """
        self._ensure("verified")
        for event in follow(self.broker, group, ["verified"], idle_seconds):
            if isinstance(event, VerdictEvent) and not event.superseded_by and (rejudged or not event.rejudges):
                yield event

    def verdicts(
        self, group: str, *, rejudged: bool = False, idle_seconds: float | None = None
    ) -> Iterator[VerdictEvent | ReviewOutcome]:
        """As `verified`, for both verdict topics and accepted reviews: `supersedes` says what to undo."""
        topics = [*VERDICT_TOPICS, "review-outcomes"]
        self._ensure(*topics)
        for event in follow(self.broker, group, topics, idle_seconds):
            if not isinstance(event, VerdictEvent | ReviewOutcome) or event.status == "refused":
                continue
            if rejudged or not event.rejudges:
                yield event
