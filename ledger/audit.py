"""Verifies stored verdicts again, from their inputs as Kafka has them. It changes nothing."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Final, Literal, TypeVar

from claimledger.ledger.results import StoredVerdict
from claimledger.schemas.codec import Codec
from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import Record, Response
from claimledger.schemas.outputs import VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.topics import TOPICS
from claimledger.schemas.verdict import Frozen, Verdict
from claimledger.streams.catalog import Catalog, LiveCatalog
from claimledger.streams.kafka import Broker, Message, Offsets, Reader
from claimledger.validators import VERSION
from claimledger.validators.json_text import show
from claimledger.validators.pairs import verify_pair, with_finding

InputT = TypeVar("InputT", Record, Response)

_AT_ONCE: Final = 2000


class Difference(Frozen):
    what: str
    stored: str
    now: str


class Audited(Frozen):
    verdict_id: str
    run_id: str | None
    record_id: str | None
    depth: Literal["verified_again", "digests_only", "expired"]
    """`digests_only`: no answer was judged, as in a timeout. `expired`: retention has removed an input."""
    differences: list[Difference]


def audit(verdicts: Iterable[StoredVerdict], broker: Broker) -> Iterator[Audited]:
    """One result for each verdict. Quickest when they come in order of time. May raise OutageError."""
    catalog = LiveCatalog(broker)
    remaining = iter(verdicts)
    with Reader(broker) as reader:
        while batch := list(islice(remaining, _AT_ONCE)):
            catalog.refresh()
            messages = reader.read_back(position for stored in batch for position in _positions(stored))
            starts = broker.starts(TOPICS)
            for stored in batch:
                yield _Audit(stored, messages, starts, broker.codec).result(catalog)


def _positions(stored: StoredVerdict) -> list[Position]:
    event = stored.event
    named = (stored.position, event.record_position, event.response_position)
    return [position for position in named if position and position.topic in TOPICS]


class _Audit:
    def __init__(self, stored: StoredVerdict, messages: Mapping[str, Message], starts: Offsets, codec: Codec) -> None:
        self._event, self._position = stored.event, stored.position
        self._messages, self._starts, self._codec = messages, starts, codec
        self._differences: list[Difference] = []

    def result(self, catalog: Catalog) -> Audited:
        event = self._event
        if published := self._read(VerdictEvent, self._position):
            for name in VerdictEvent.model_fields:
                self._compare(f"{name}, against its topic", getattr(event, name), getattr(published, name))
        record = self._input(Record, event.record_position, event.record_digest)
        response = self._input(Response, event.response_position, event.response_digest)
        procedure = catalog.get(event.procedure_id or "", event.procedure_version or "")
        if event.procedure_digest or event.status == "verified":
            self._compare("procedure_digest", event.procedure_digest, procedure.digest if procedure else "none")
        judged = event.kind == "answer" or any(finding.code == "model_error" for finding in event.findings)
        depth: Literal["verified_again", "digests_only", "expired"] = "digests_only"
        if self._expired(event.record_position) or self._expired(event.response_position):
            depth = "expired"
        elif judged and record and response and procedure:
            depth = "verified_again"
            self._compare_verdicts(verify_pair(procedure, record.payload, response))
        elif event.status == "verified" and not self._differences:
            self._compare("inputs", "verified", "it names no record and response that could have been verified")
        return Audited(
            verdict_id=event.verdict_id,
            run_id=event.run_id,
            record_id=event.record_id,
            depth=depth,
            differences=self._differences,
        )

    def _expired(self, position: Position | None) -> bool:
        return position is not None and position.offset < self._starts.get((position.topic, position.partition), 0)

    def _read(self, model: type[InputT] | type[VerdictEvent], position: Position) -> Frozen | None:
        message = self._messages.get(str(position))
        try:
            if message is not None:
                return self._codec.decode_as(model, message.value)
            problem = "no such message"
        except UnreadableError as error:
            problem = str(error)
        if not self._expired(position):
            self._compare(str(position), f"a {model.__name__}", problem)
        return None

    def _input(self, model: type[InputT], position: Position | None, digest: str | None) -> InputT | None:
        event = self._read(model, position) if position else None
        if not isinstance(event, model):
            return None
        name = model.__name__.lower()
        self._compare(f"{name}_digest", digest, event.digest())
        self._compare(f"{name}'s ids", [self._event.run_id, self._event.record_id], [event.run_id, event.record_id])
        return event

    def _compare_verdicts(self, again: Verdict) -> None:
        event, before = self._event, len(self._differences)
        for finding in event.findings:
            if finding.code == "conflicting_event":  # the join's own, from events that this pair does not show
                again = with_finding(again, finding)
        for name in ("status", "verdict", "severity") if event.cut else Verdict.model_fields:
            self._compare(name, getattr(event, name), getattr(again, name))
        if len(self._differences) > before:
            self._compare("verifier_version", event.verifier_version, VERSION)

    def _compare(self, what: str, stored: object, now: object) -> None:
        if stored == now:
            return
        if isinstance(stored, list) and isinstance(now, list):
            stored, now = [each for each in stored if each not in now], [each for each in now if each not in stored]
        self._differences.append(Difference(what=what, stored=_shown(stored), now=_shown(now)))


def _shown(value: object) -> str:
    def plain(each: object) -> object:
        return each.model_dump(exclude_defaults=True) if isinstance(each, Frozen) else each

    return show([plain(each) for each in value] if isinstance(value, list) else plain(value))
