"""Each run's reconciliation, against its inputs and verdicts. Pure."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from checker.evidence import Evidence, Problem, Report, Run

_NEVER = float("inf")


def true_reports(evidence: Evidence) -> Iterator[Problem]:
    reports: dict[str, list[Report]] = defaultdict(list)
    for report in evidence.reports:
        reports[report.run_id].append(report)
    yield from (Problem("report without a run", run_id) for run_id in reports.keys() - evidence.runs.keys())
    for run_id, run in evidence.runs.items():
        yield from _true_when_made(evidence, run, reports[run_id])
        yield from _true_in_the_end(evidence, run_id, run, reports[run_id])


def end_state(evidence: Evidence, run: Run) -> tuple[str, int]:
    """The state in which a run must end, and how many it must have judged."""
    judged = sum(evidence.whole_at(key) < _NEVER for key in run.keys)
    return "complete" if judged == len(run.keys) else "gap", judged


def _true_when_made(evidence: Evidence, run: Run, reports: list[Report]) -> Iterator[Problem]:
    deadline = run.at + evidence.deadline
    late = {key for key in run.keys if evidence.whole_at(key) >= deadline}
    first = min((half.at for key in run.keys & evidence.pairs.keys() for half in evidence.pairs[key].halves), default=0)
    answered = sorted(
        min((each.at for each in evidence.verdicts_on(key, "answer")), default=_NEVER) for key in run.keys
    )
    for report in reports:
        about = f"{report.run_id} revision {report.revision}: {report.state}, judged {report.judged}, gap {report.gap}"
        judged = len(run.keys) if report.state == "complete" else report.judged
        if judged > bisect_right(answered, report.at):
            yield Problem("counted before it was judged", about)
        if report.state == "gap":
            if report.at < deadline or not 0 < report.gap <= len(late) or not report.missing <= late:
                yield Problem("false gap", f"{about}, with {len(late)} late or lost")
        elif report.state == "undeclared":
            if run.at < first + evidence.deadline:
                yield Problem("false alarm", about)
        elif report.state not in ("in_flight", "lagging", "complete"):
            yield Problem("false alarm", about)


def _true_in_the_end(evidence: Evidence, run_id: str, run: Run, reports: list[Report]) -> Iterator[Problem]:
    missing = {key for key in run.keys if evidence.whole_at(key) == _NEVER}
    expected = (*end_state(evidence, run), sum(map(evidence.should_verify, run.keys)), len(missing), missing)
    last = max(reports, key=lambda report: report.revision, default=None)
    if last is None or (last.state, last.judged, last.verified, last.gap, last.missing) != expected:
        yield Problem("wrong last report", f"{run_id}: {last and last[2:7]}, not {expected[:4]}")
