"""An id that a file has more than once. As on the topics, the same content counts once, and other content conflicts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from claimledger.ops.files.pairs import Pair
from claimledger.schemas.verdict import Finding

_LINES_NAMED = 10


@dataclass(frozen=True)
class Repeat:
    record_id: str
    topic: str
    lines: list[int]
    conflicts: bool

    @property
    def message(self) -> str:
        lines = ", ".join(map(str, self.lines[:_LINES_NAMED])) + (", …" if len(self.lines) > _LINES_NAMED else "")
        content = "different content" if self.conflicts else "the same content, which counts once"
        return f"The id {self.record_id!r} is repeated in the {self.topic} (lines {lines}) with {content}."

    @property
    def finding(self) -> Finding:
        return Finding(code="conflicting_event", message=self.message)


def repeats(pair: Pair) -> Iterator[Repeat]:
    """Responses with different `attempt` numbers are retries, not repeats."""
    if len(pair.records) > 1:
        payloads = {record.payload for record in pair.records}
        yield Repeat(pair.record_id, "records", [record.line for record in pair.records], len(payloads) > 1)
    attempts = defaultdict(list)
    for response in pair.responses:
        attempts[response.attempt].append(response)
    for responses in attempts.values():
        if len(responses) > 1:
            digests = {response.event("file").digest() for response in responses}
            yield Repeat(pair.record_id, "responses", [response.line for response in responses], len(digests) > 1)
