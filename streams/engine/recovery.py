"""Notices that Redis has lost state, and makes it again from the topics."""

import logging
from collections.abc import Callable
from typing import Final, NamedTuple

from claimledger.schemas.errors import OutageError
from claimledger.streams import clock
from claimledger.streams.engine.agent import Agent
from claimledger.streams.engine.lease import Lease
from claimledger.streams.engine.store import Changes, field_of, packed
from claimledger.streams.kafka import Partition

log = logging.getLogger(__name__)

UNTIMED: Final = -1
"""As `since`: an input has no append times, so a rebuild cannot seek by time and replays everything."""

_STEP_MARGIN: Final = 100_000
"""More steps than any worker has taken unseen."""

_WRITE_IF_HELD: Final = """
if redis.call('GET', KEYS[1]) ~= ARGV[1] or redis.call('GET', KEYS[2]) ~= ARGV[2] then return 0 end
redis.call('INCR', KEYS[2])
redis.call('PEXPIRE', KEYS[1], 10000)
for _, command in ipairs(cmsgpack.unpack(ARGV[3])) do redis.call(unpack(command)) end
return 1
"""


class Commit(NamedTuple):
    """A committed offset, with the step that Redis had reached and the time from which a rebuild must replay."""

    offset: int
    step: int = 0
    since: int = 0

    @property
    def metadata(self) -> str:
        return f"{self.step} {self.since}"


def commits_of(agent: Agent) -> dict[Partition, Commit]:
    """Metadata that someone else wrote, as by resetting the group's offsets, counts as none."""
    found = {}
    for partition, (offset, metadata) in agent.broker.commits(agent.name, agent.topics).items():
        try:
            step, since = map(int, metadata.split())
        except ValueError:
            step = since = 0
        found[partition] = Commit(offset, step, since)
    return found


def replay_since(commits: dict[Partition, Commit]) -> int:
    return min((commit.since for commit in commits.values()), default=0)


def is_lost(agent: Agent) -> bool:
    """Whether Redis is behind what Kafka's commits, or this process, know it to have held; or ahead of Kafka."""
    store, commits = agent.store, commits_of(agent)
    step, marks = store.marks()
    known = [(at, commit.step) for at, commit in commits.items()]
    known += [(at, mark.step) for at, mark in store.own.items() if mark]
    if step is None or step < store.seen or any(at not in marks or marks[at].step < least for at, least in known):
        return True
    ends = agent.broker.ends(agent.topics)
    return any(mark.offset > ends.get(at, 0) for at, mark in marks.items())


def retention_gaps(agent: Agent) -> list[str]:
    """The partitions from which retention has removed events that a rebuild needs."""
    since = replay_since(commits_of(agent))
    topics = sorted({*agent.topics, *agent.published})
    first, needed = agent.broker.starts(topics), agent.broker.offsets_at(topics, since)
    return [field_of(at) for at, offset in first.items() if offset > 0 and needed[at] <= offset]


def rebuild(agent: Agent, *, force: bool = False, progress: Callable[[], None] = lambda: None) -> None:
    """Leaves the store as it was before the oldest event still needed, plus what has been published since.

    Raises OutageError when another process is at it, or Redis changes underneath; it is safe to call again.
    """
    store = agent.store
    lease = Lease(store.redis, f"{agent.settings.prefix}rebuilding:{agent.name}")
    if not lease.take():
        raise OutageError(f"another process is rebuilding the {agent.name} state")
    try:
        if force or is_lost(agent):
            _rebuild(agent, lease, progress)
    finally:
        lease.give_up()


def _rebuild(agent: Agent, lease: Lease, progress: Callable[[], None]) -> None:
    store, counter, written = agent.store, f"{lease.key}:writes", 0

    def write(changes: Changes) -> None:
        nonlocal written
        if not store.redis.eval(
            _WRITE_IF_HELD, 2, lease.key, counter, lease.token, written, packed(changes.commands())
        ):
            raise OutageError("Redis changed during a rebuild")
        written += 1
        progress()

    # 1. Stop every writer. Then read the commits: whatever they cover has been published, and will be loaded.
    last_step = store.marks()[0] or 0
    store.redis.set(counter, 0)
    stop = Changes()
    stop.write(("DEL", store.key("positions")))
    write(stop)
    commits = commits_of(agent)
    since = max(replay_since(commits), 0)
    if commits:
        log.warning("rebuilding state from the topics", extra={"agent": agent.name, "since": since})
    if commits and (gaps := retention_gaps(agent)):
        log.error("retention has removed events that the rebuild needs", extra={"partitions": gaps})

    # 2. Empty the store, but for the marks on events that end processes.
    cursor = None
    while cursor != 0:
        cursor, keys = store.redis.scan(cursor or 0, match=store.key("*"), count=2000)
        wipe = Changes()
        if keys := [key for key in keys if not key.startswith(store.key("suspect:").encode())]:
            wipe.write(("UNLINK",), *keys)
        write(wipe)

    # 3. Load what was published.
    for changes in agent.recover(since):
        write(changes)

    # 4. Set the positions back, which lets the workers in again.
    step = max(clock.now(), max([store.seen, last_step, *(each.step for each in commits.values())]) + _STEP_MARGIN)
    first, ends, done = agent.broker.starts(agent.topics), agent.broker.ends(agent.topics), Changes()
    done.write(("HSET", store.key("positions")), "step", str(step))
    for at, offset in agent.broker.offsets_at(agent.topics, since).items():
        committed = min(commits[at].offset, ends[at]) if at in commits else first[at]
        done.write(("HSET", store.key("positions")), field_of(at), f"{min(offset, committed)} {step}")
        if offset < committed:
            done.write(("HSET", store.key("replaying")), field_of(at), str(committed))
    done.write(("DEL", counter))
    write(done)
