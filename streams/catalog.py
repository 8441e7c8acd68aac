"""Which procedures exist, and which are in force: a fold over the `procedures` topic."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from claimledger.schemas.codec import Codec
from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import ProcedureEvent
from claimledger.schemas.verdict import Finding
from claimledger.streams.kafka import Broker, Message, Offsets, Reader, reached
from claimledger.validators import Procedure, ProcedureError

Standing = Literal["untested", "passed", "awaiting_fixtures", "failed_fixtures", "disabled"]
"""The first two are in force."""


@dataclass
class Version:
    procedure: Procedure
    published_at: int
    published_by: str


class Resolution(NamedTuple):
    """The version that applies to a record, if one is known, and why it cannot be used, if so."""

    procedure: Procedure | None
    problem: Finding | None


class Catalog:
    """Pure. Events are applied in the topic's order."""

    def __init__(self) -> None:
        self._versions: dict[str, dict[str, Version]] = {}
        self._passed_at: dict[str, int] = {}
        self._failed: set[str] = set()
        self._switches: dict[tuple[str, str | None], list[tuple[int, bool]]] = {}
        self.refused: dict[str, Finding] = {}
        """By position: events that could be decoded, but not applied."""
        self.events_read = 0

    def apply(self, codec: Codec, message: Message) -> None:
        """Passes over what is unreadable: the join reports it. May raise OutageError."""
        self.events_read = message.offset + 1
        try:
            event = codec.decode_as(ProcedureEvent, message.value)
        except UnreadableError:
            return
        if problem := self.record(event, message.timestamp):
            self.refused[message.place] = problem

    def record(self, event: ProcedureEvent, at: int) -> Finding | None:
        """Applies one event, or says why not. A version never changes, and fixtures that have passed stay passed."""
        if event.action == "published":
            return self._publish(event, at)
        if event.action != "tested":
            switches = self._switches.setdefault((event.procedure_id or "", event.version), [])
            switches.append((at, event.action == "enabled"))
        elif event.outcome == "passed":
            self._passed_at.setdefault(event.digest or "", at)
        elif event.outcome == "failed":
            self._failed.add(event.digest or "")
        return None

    def _publish(self, event: ProcedureEvent, at: int) -> Finding | None:
        try:
            procedure = Procedure.parse(event.text or "")
        except ProcedureError as error:
            return Finding(code="unreadable_event", message=f"not a procedure: {error}")
        versions = self._versions.setdefault(procedure.id, {})
        first = versions.setdefault(procedure.version, Version(procedure, at, event.by))
        if first.procedure.digest == procedure.digest:
            return None
        why = f"{procedure.id} version {procedure.version} was published before with other text, which stands"
        return Finding(code="conflicting_event", message=why)

    def versions(self, procedure_id: str | None = None) -> Iterator[Version]:
        """In the order of publication, for one procedure or for each in turn."""
        for each in self._versions if procedure_id is None else [procedure_id]:
            yield from self._versions.get(each, {}).values()

    def get(self, procedure_id: str, version: str) -> Procedure | None:
        """That version, in force or not."""
        found = self._versions.get(procedure_id, {}).get(version)
        return found.procedure if found else None

    def standing(self, procedure: Procedure) -> Standing:
        if not (self._enabled(procedure.id, None) and self._enabled(procedure.id, procedure.version)):
            return "disabled"
        if not procedure.fixtures:
            return "untested"
        if procedure.digest in self._passed_at:
            return "passed"
        return "failed_fixtures" if procedure.digest in self._failed else "awaiting_fixtures"

    def resolve(self, procedure_id: str, version: str | None = None, at: int | None = None) -> Resolution:
        """For a record published at `at` (default: now) that names this version, or none."""
        procedure = self.get(procedure_id, version) if version else self._in_force(procedure_id, at)
        if procedure is None:
            named = f"{procedure_id} version {version}" if version else procedure_id
            return Resolution(None, Finding(code="unknown_procedure", message=f"No procedure {named} is published."))
        standing = self.standing(procedure)
        if standing in ("untested", "passed"):
            return Resolution(procedure, None)
        why = "is disabled" if standing == "disabled" else "is not in force: its fixtures have not passed"
        message = f"Procedure {procedure.id} version {procedure.version} {why}."
        return Resolution(procedure, Finding(code="procedure_disabled", message=message))

    def _in_force(self, procedure_id: str, at: int | None) -> Procedure | None:
        """The latest that was in force at the time; else the first since; else the latest, which is not in force."""
        versions = list(self.versions(procedure_id))
        gated = [(since, each.procedure) for each in versions if (since := self._through_gate(each)) is not None]
        for since, procedure in reversed(gated):
            if (at is None or since <= at) and self._enabled(procedure_id, procedure.version, at):
                return procedure
        for _, procedure in sorted(gated, key=lambda each: each[0]):
            if self._enabled(procedure_id, procedure.version):
                return procedure
        return versions[-1].procedure if versions else None

    def _through_gate(self, version: Version) -> int | None:
        if not version.procedure.fixtures:
            return version.published_at
        passed_at = self._passed_at.get(version.procedure.digest)
        return None if passed_at is None else max(passed_at, version.published_at)

    def _enabled(self, procedure_id: str, version: str | None, at: int | None = None) -> bool:
        switches = self._switches.get((procedure_id, version), ())
        return next((on for when, on in reversed(switches) if at is None or when <= at), True)


class LiveCatalog(Catalog):
    """A catalog that reads the topic. For one thread."""

    def __init__(self, broker: Broker) -> None:
        super().__init__()
        self._broker = broker
        self._read: Offsets = {}

    def refresh(self) -> None:
        """Reads up to the topic's present end. With nothing new it costs one request. May raise OutageError."""
        ends = self._broker.ends(["procedures"])
        if reached(self._read, ends):
            return
        with Reader(self._broker) as reader:
            for batch in reader.read(dict(self._read), ends):
                for message in batch:
                    self.apply(self._broker.codec, message)
                    self._read[message[:2]] = message.offset + 1
        self._read = ends
