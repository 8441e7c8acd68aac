"""Each pair's verdicts, against its inputs. Pure."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from checker.evidence import Evidence, Problem

_NEVER = float("inf")


def nothing_lost(evidence: Evidence) -> Iterator[Problem]:
    for topic, key in evidence.sent.acknowledged:
        halves = evidence.pairs[key].halves if key in evidence.pairs else []
        if not (key in evidence.runs if topic == "runs" else any(half.topic == topic for half in halves)):
            yield Problem("acknowledged, and not on its topic", f"{topic} {key}")
    set_aside = {verdict.about for verdict in evidence.verdicts if verdict.kind == "unreadable"}
    for key, pair in evidence.pairs.items():
        if evidence.whole_at(key) < _NEVER:
            if not evidence.verdicts_on(key, "answer"):
                yield Problem("lost", key)
        elif not evidence.verdicts_on(key, "timeout"):
            yield Problem("timeout not reported", key)
        if key in evidence.sent.undecodable and pair.record[:3] not in set_aside:
            yield Problem("lost", key)


def nothing_false(evidence: Evidence) -> Iterator[Problem]:
    undecodable = {evidence.pairs[key].record[:3] for key in evidence.sent.undecodable}
    for verdict in evidence.verdicts:
        key, about = verdict.key, f"{verdict.key or verdict.about} {verdict.kind} {list(verdict.codes)}"
        if verdict.topic == "verified" and not (verdict.kind == "answer" and evidence.should_verify(key)):
            yield Problem("verified, though verify rejects it", about)
        elif verdict.kind == "unreadable" and verdict.about in undecodable:
            continue
        elif key not in evidence.pairs or verdict.kind not in ("answer", "timeout"):
            yield Problem("verdict without a cause", about)
        elif verdict.kind == "timeout":
            if evidence.whole_at(key) < (deadline := _deadline(evidence, key)) or verdict.at < deadline:
                yield Problem("false timeout", about)
        elif verdict.topic != "verified" and evidence.should_verify(key):
            yield Problem("flagged, though verify accepts it", about)
        elif ("checker_error" in verdict.codes) != (key in evidence.sent.unverifiable):
            yield Problem("wrong event blamed", about)


def _deadline(evidence: Evidence, key: str) -> int:
    return min(half.at for half in evidence.pairs[key].halves) + evidence.deadline


def one_id_each(evidence: Evidence) -> Iterator[Problem]:
    for key in evidence.pairs:
        answers, timeouts = evidence.verdicts_on(key, "answer"), evidence.verdicts_on(key, "timeout")
        if any(len({verdict.id for verdict in copies}) > 1 for copies in (answers, timeouts)):
            yield Problem("redelivered under another id", key)
        if answers and timeouts:
            named = any(timeouts[0].id in answer.supersedes for answer in answers)
            if not (named or any(timeout.superseded_by for timeout in timeouts)):
                yield Problem("timeout not superseded", key)
    subjects = defaultdict(set)
    for verdict in evidence.verdicts:
        subjects[verdict.id].add((verdict.key, verdict.kind, verdict.about))
    yield from (Problem("one id for two verdicts", each) for each, about in subjects.items() if len(about) > 1)


def committed_last(evidence: Evidence) -> Iterator[Problem]:
    """A pair's verdict is out before both its halves are committed. A later rebuild cannot hide a breach of this."""
    partitions = {at for commit in evidence.commits for at in commit.offsets}
    reached = {at: list(accumulate((each.offsets.get(at, 0) for each in evidence.commits), max)) for at in partitions}
    for key, pair in evidence.pairs.items():
        if evidence.whole_at(key) < _NEVER:
            seen = max(bisect_right(reached.get(half[:2], []), half.offset) for half in pair.halves)
            published = min((verdict.at for verdict in evidence.verdicts_on(key, "answer")), default=_NEVER)
            if seen < len(evidence.commits) and evidence.commits[seen].at < published:
                yield Problem("committed before its verdict", key)
