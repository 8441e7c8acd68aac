"""A harness report as terminal tables."""

from collections.abc import Sequence

from claimledger.ops.terminal import counted, print_table, safe, say
from claimledger.validators.harness.ablation import Ablation
from claimledger.validators.harness.calibration import Calibration
from claimledger.validators.harness.measure import Rate, Score
from claimledger.validators.harness.report import Report
from claimledger.validators.harness.task_lint import Overlap

_LISTED = 20
_LONGEST_LINE = 240


def print_report(report: Report) -> None:
    gate = report.gate
    colour = "green" if report.result == "PASS" else "red"
    say(f"{report.result}  false-verified {_rate(gate.false_verified_rate, 'tasks')}", colour, bold=True)
    say(f"      excess refusals {_rate(gate.excess_refusal_rate, 'honest tasks')}")
    say(f"      faults missed {_rate(gate.miss_rate, 'faulty tasks')}")
    controls = {f"control: {name.replace('_', ' ')}": score for name, score in report.controls.items()}
    _scores("Gate", {"claimledger": gate, **controls})
    if report.groups:
        _scores("Group", report.groups)
    if report.ablation:
        _ablation(report.ablation)
    for kind, title in (("false_verified", "False-verified"), ("excess_refusal", "Excess refusals")):
        _listing(title, [f"{error.task}: {error.why}" for error in report.errors if error.kind == kind])
    _listing("Rejected, and not counted above", [f"{each.task}: {each.reason}" for each in report.rejected])
    if report.overlap:
        _overlap(report.overlap, gate.tasks)
    if report.calibration:
        _calibration(report.calibration)
    for warning in [*report.warnings, *(report.calibration.warnings if report.calibration else [])]:
        say()
        say(f"Warning: {warning}", "yellow")


def _rate(rate: Rate, what: str) -> str:
    if rate.interval is None:
        return f"not measured: no {what}"
    three = f"; rule of three: at most {rate.rule_of_three:.1%}" if rate.rule_of_three else ""
    low, high = rate.interval
    return f"{rate.count:,} of {rate.n:,} {what}, {rate.rate:.1%} (95% interval {low:.1%} to {high:.1%}{three})"


def _scores(heading: str, scores: dict[str, Score]) -> None:
    numbers = ["Tasks", "False-verified", "Excess refusals"]
    rows = [[name, each.tasks, each.false_verified, each.excess_refusals] for name, each in scores.items()]
    say()
    print_table([heading, *numbers], rows, right=numbers)


def _ablation(ablation: Sequence[Ablation]) -> None:
    numbers = ["Catches", "Costs", "False-verified without", "Refusals without"]
    rows = [[e.code, e.catches, e.costs, e.false_verified_without, e.excess_refusals_without] for e in ablation]
    say()
    print_table(["Check", *numbers], rows, right=numbers)


def _listing(title: str, lines: Sequence[str]) -> None:
    if not lines:
        return
    say()
    say(f"{title} ({len(lines):,})", bold=True)
    for line in lines[:_LISTED]:
        say(f"  {safe(line, _LONGEST_LINE)}")
    if len(lines) > _LISTED:
        say(f"  and {len(lines) - _LISTED:,} more, which --format json lists")


def _overlap(overlap: Overlap, tasks: int) -> None:
    say()
    say("Overlap with the other set", bold=True)
    say(
        f"  Of {counted(tasks, 'task')}, {len(overlap.same_task):,} are in it too,"
        f" {len(overlap.same_record):,} share a record with it, and {len(overlap.same_response):,} a response."
    )
    if overlap.shared_groups:
        say(f"  Groups in both: {safe(', '.join(overlap.shared_groups), _LONGEST_LINE)}")


def _calibration(calibration: Calibration) -> None:
    say()
    say("Calibration of responsive", bold=True)
    if calibration.threshold is not None and calibration.recall:
        say(f"  threshold {calibration.threshold:.2f}, the lowest that lets no negative through")
        say(f"  margin {'none' if calibration.margin is None else format(calibration.margin, '.2f')}")
        say(f"  recall {_rate(calibration.recall, 'honest answers')}")
    headings = ["Threshold", f"Honest through (of {calibration.honest})", f"Negatives (of {calibration.negatives})"]
    shown = [p for step, p in enumerate(calibration.curve) if step % 10 == 0 or p.threshold == calibration.threshold]
    say()
    print_table(headings, [[f"{p.threshold:.2f}", p.honest_through, p.negatives_through] for p in shown], headings)
