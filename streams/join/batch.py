"""One batch's decisions: its events taken into their pairs, and what time has made due."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

import orjson

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.inputs import ProcedureEvent, Record, Response, Run
from claimledger.schemas.outputs import VerdictEvent
from claimledger.streams.catalog import Resolution
from claimledger.streams.engine.agent import REMEMBERED_HORIZONS, Agent, Item
from claimledger.streams.engine.store import Changes
from claimledger.streams.join.contents import Contents, same_meaning
from claimledger.streams.join.pair import RECORD, Decision, Pair, Ref
from claimledger.streams.join.state import DUE, EXPIRES, PARKED, Draft, PairKey, RunHeader, held_key
from claimledger.streams.join.timer import Due
from claimledger.streams.join.verdicts import Job
from claimledger.streams.kafka import Partition
from claimledger.streams.strays import stray, unreadable

_FIRST_LOOK_MILLISECONDS: Final = 1000
"""A run that has not been read yet may set an earlier deadline, so its pairs are looked at again soon."""
_NO_PROCEDURE: Final = Resolution(None, None)


class Batch:
    """Its jobs are Jobs, and finished verdicts (as dicts) about stray events."""

    def __init__(self, agent: Agent, contents: Contents, now: int) -> None:
        self._agent = agent
        self._contents = contents
        self._now = now
        self._decided: dict[PairKey, list[Decision]] = {}
        self._fresh: dict[PairKey, list[tuple[int, Item]]] = {}
        self._resolved: dict[tuple[str, str | None, int | None], Resolution] = {}
        self._expires: dict[str, int] = {}
        self.opened: Counter[Partition] = Counter()
        """For each partition, how many of its events began a pair that is now waiting."""

    def decide(self, items: Sequence[Item], due: Due) -> Changes:
        halves = [(item, _ref(item, self._now)) for item in items if isinstance(item.event, Record | Response)]
        keys = [(item.event.run_id, item.event.record_id) for item, _ in halves]
        run_ids = [item.event.run_id for item in items if isinstance(item.event, Run)]
        draft = self._draft = Draft(self._agent.store, [*run_ids, *due.runs], [*keys, *due.pairs, *due.parked])
        self._contents.update((item.message.place, item) for item, _ in halves)
        self._contents.fetch(
            (key[0], slot, first)
            for key, (item, ref) in zip(keys, halves, strict=True)
            if (first := draft.pairs[key].slots.get(slot := _slot(item))) and first.digest != ref.digest
        )

        for item in items:
            if not isinstance(item.event, Record | Response):
                self._take_other(item)
        for key, (item, ref) in zip(keys, halves, strict=True):
            if self._in_time(item):
                self._take(key, item, ref)
        overdue, parked = set(due.pairs), set(due.parked)
        for key, pair in draft.pairs.items():
            self._settle(key, pair, due.read_until if key in overdue else None, key in parked)
        for run_id in due.runs:
            draft.run(run_id, self._now).closed = True

        jobs = [job for job in draft.changes.jobs if isinstance(job, Job)]
        self._contents.fetch((job.run_id, *each) for job in jobs for each in job.refs())
        for run_id, expires in self._expires.items():
            draft.changes.write(("ZADD", self._agent.store.key(EXPIRES), "GT"), expires, run_id)
        return draft.finish(self._agent.horizon, REMEMBERED_HORIZONS * self._agent.horizon)

    def _report(self, item: Item, verdict: VerdictEvent) -> None:
        if not item.replayed:
            self._draft.changes.jobs.append(verdict.model_dump())

    def _take_other(self, item: Item) -> None:
        event, message = item.event, item.message
        if isinstance(event, UnreadableError):
            self._report(item, unreadable(message, event, self._now))
        elif isinstance(event, Run) and self._in_time(item):
            self._draft.runs[event.run_id].declare(event)
        elif isinstance(event, ProcedureEvent) and (refusal := self._agent.catalog.refused.get(message.place)):
            conflict = refusal.code == "conflicting_event"
            verdict = stray(message, "conflict" if conflict else "unreadable", refusal.code, refusal.message, self._now)
            self._report(item, verdict)

    def _in_time(self, item: Item) -> bool:
        """What comes after its run's horizon goes to a person, and reopens nothing."""
        event, arrived = item.event, item.message.arrived(self._now)
        run = self._draft.run(event.run_id, arrived)
        if not run.closed and arrived <= run.began + self._agent.horizon:
            return True
        about = {name: getattr(event, name, None) for name in ("run_id", "record_id", "attempt", "procedure_id")}
        why = "it came after its run's horizon, and was not judged"
        self._report(
            item, stray(item.message, "timeout", "late_event", why, self._now, run_began_at=run.began, **about)
        )
        return False

    def _take(self, key: PairKey, item: Item, ref: Ref) -> None:
        pair, slot, event = self._draft.pairs[key], _slot(item), item.event
        first = pair.slots.get(slot)
        if first and first.digest != ref.digest:
            earlier = self._contents.get(first.place(slot))
            if earlier and same_meaning(earlier.event, event) and not item.message.replaces:
                return
        if decisions := pair.take(slot, ref, item.message.replaces):
            self._decided.setdefault(key, []).extend(decisions)
        if pair.slots[slot][:3] == ref[:3]:
            self._fresh.setdefault(key, []).append((slot, item))
            if slot == RECORD:
                pair.procedure_id, pair.procedure_version = event.procedure_id, event.procedure_version

    def _settle(self, key: PairKey, pair: Pair, read_until: int | None, was_parked: bool) -> None:
        """`read_until` is given when the pair has come up on the timer."""
        changes, store, run = self._draft.changes, self._agent.store, self._draft.runs.get(key[0])
        if run is None or run.closed or not pair.slots:
            if read_until is not None or was_parked:
                changes.write(("ZREM", store.key(DUE)), orjson.dumps(key))
                changes.write(("ZREM", store.key(PARKED)), orjson.dumps(key))
            return
        procedure, problem = self._resolve(pair)
        decisions = self._decided.get(key, [])
        if problem is None:
            decisions += pair.judge()
        elif procedure:
            decisions += pair.refuse()
        if problem and pair.unjudged:
            changes.write(("ZADD", store.key(PARKED)), self._agent.catalog.events_read, orjson.dumps(key))
        elif was_parked:
            changes.write(("ZREM", store.key(PARKED)), orjson.dumps(key))

        deadline = pair.arrived + min(
            self._agent.deadline if run.deadline is None else run.deadline, self._agent.horizon
        )
        overdue = read_until is not None and deadline <= read_until
        if overdue:
            decisions += pair.time_out()
        version = procedure.version if procedure else pair.procedure_version
        cause = (problem.code, problem.message) if problem else None
        for decision in decisions:
            changes.jobs.append(
                Job(decision, *key, pair.procedure_id, version, cause, run.began, run.rejudges, deadline)
            )
        self._hold(key, pair, run, None if overdue else deadline, came_up=read_until is not None)

    def _resolve(self, pair: Pair) -> Resolution:
        if pair.procedure_id is None or RECORD not in pair.slots:
            return _NO_PROCEDURE
        asked = (
            pair.procedure_id,
            pair.procedure_version,
            None if pair.procedure_version else pair.slots[RECORD].arrived,
        )
        if asked not in self._resolved:
            self._resolved[asked] = self._agent.catalog.resolve(*asked)
        return self._resolved[asked]

    def _hold(self, key: PairKey, pair: Pair, run: RunHeader, deadline: int | None, *, came_up: bool) -> None:
        """Keeps a pair's events at hand while it waits, or while a retry is expected; otherwise lets them go."""
        changes, due_key = self._draft.changes, self._agent.store.key(DUE)
        fresh = self._fresh.get(key, [])
        if deadline is not None and (pair.waiting or any(slot and not item.event.final for slot, item in fresh)):
            for slot, item in fresh:
                changes.write(
                    ("HSET", held_key(self._agent.store, key[0])), item.message.place, item.message.value or b""
                )
                self.opened[item.message[:2]] += self._draft.stored[key] is None and slot == fresh[0][0]
            soon = self._now + max(_FIRST_LOOK_MILLISECONDS, self._now - pair.arrived)
            changes.write(("ZADD", due_key), deadline if run.declared else min(deadline, soon), orjson.dumps(key))
            self._expires[key[0]] = max(deadline, self._expires.get(key[0], 0))
        elif came_up or (self._draft.stored[key] is not None and key in self._fresh) or self._decided.get(key):
            changes.write(("ZREM", due_key), orjson.dumps(key))
            changes.write(
                ("HDEL", held_key(self._agent.store, key[0])), *(ref.place(at) for at, ref in pair.slots.items())
            )


def _slot(item: Item) -> int:
    return RECORD if isinstance(item.event, Record) else int(item.event.attempt)


def _ref(item: Item, now: int) -> Ref:
    message = item.message
    return Ref(item.event.digest(), message.partition, message.offset, message.arrived(now))
