"""Published verdicts are facts. A rebuild loads them, so that replaying the inputs judges nothing twice."""

import re
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.outputs import VerdictEvent
from claimledger.schemas.position import Position
from claimledger.schemas.topics import VERDICT_TOPICS
from claimledger.streams import ranks
from claimledger.streams.engine.agent import REMEMBERED_HORIZONS, Agent
from claimledger.streams.engine.store import Changes
from claimledger.streams.join.pair import RECORD, Pair, Ref
from claimledger.streams.join.state import Draft

PUBLISHED: Final = VERDICT_TOPICS
_DIGEST: Final = re.compile("[0-9a-f]{32}")


def reload(agent: Agent, since: int) -> Iterator[Changes]:
    """Every run that began before `since` is closed. The caller writes each result before asking for the next."""
    remembered = REMEMBERED_HORIZONS * agent.horizon
    for items in agent.history(["runs"], since - remembered, careful=True):
        draft = Draft(agent.store, [item.event.run_id for item in items], [])
        for message, event, _ in items:
            if message.appended:
                run = draft.run(event.run_id, message.timestamp)
                run.declare(event)
                run.closed = run.began < since
        yield draft.finish(agent.horizon, remembered)

    # A closed run's events are replayed for up to a horizon after `since`; its verdicts say when it began.
    for items in agent.history(PUBLISHED, since - agent.horizon):
        verdicts: list[VerdictEvent] = [item.event for item in items if _is_ours(item.event)]
        keys = [(each.run_id, each.record_id) for each in verdicts if each.run_id and each.record_id and each.rank]
        draft = Draft(agent.store, [each.run_id for each in verdicts if each.run_id], keys)
        for verdict in verdicts:
            if verdict.run_id and verdict.run_began_at is not None:
                run = draft.run(verdict.run_id, verdict.run_began_at)
                run.closed = run.began < since
                if verdict.record_id and verdict.rank and not run.closed:
                    remember(draft.pairs[verdict.run_id, verdict.record_id], verdict)
        yield draft.finish(agent.horizon, remembered)


def remember(pair: Pair, verdict: VerdictEvent) -> None:
    """Brings a pair to where it was once this verdict had been decided. Verdicts may come in any order."""
    pair.issued[verdict.verdict_id] = verdict.rank
    for earlier in verdict.supersedes:
        pair.issued.setdefault(earlier, ranks.ALONE)
    corrections, slot = ranks.corrections_in(verdict.rank), verdict.attempt or RECORD
    if corrections > pair.corrections:
        pair.corrections, pair.conflicts = corrections, []
    latest = corrections == pair.corrections
    record = _ref(verdict.record_digest, verdict.record_position)
    if record and (latest or RECORD not in pair.slots):
        pair.slots[RECORD] = record
        pair.procedure_id, pair.procedure_version = verdict.procedure_id, verdict.procedure_version
    response = _ref(verdict.response_digest, verdict.response_position)
    if response and (latest or slot not in pair.slots):
        pair.slots[slot] = response
    other = _ref(verdict.event_digest, verdict.event_position)
    if other and latest and (slot, other) not in pair.conflicts:
        pair.conflicts.append((slot, other))


def _is_ours(verdict: VerdictEvent) -> bool:
    """Anyone who may write to the topic could have put something else there."""
    digests = (verdict.verdict_id, verdict.record_digest, verdict.response_digest, verdict.event_digest)
    return all(each is None or _DIGEST.fullmatch(each) for each in (*digests, *verdict.supersedes))


def _ref(digest: str | None, at: Position | None) -> Ref | None:
    return Ref(digest, at.partition, at.offset, at.timestamp) if digest and at else None
