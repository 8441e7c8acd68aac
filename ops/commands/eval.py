"""`claimledger eval`: measure the gate on tasks with known answers. It needs no service."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from claimledger.ops.files.options import FILE, id_field_option, procedure_option
from claimledger.ops.files.pairs import read_pairs
from claimledger.ops.files.row import BadLine
from claimledger.ops.files.tasks import read_tasks
from claimledger.ops.options import home_option
from claimledger.ops.reports.evaluation import print_report
from claimledger.ops.terminal import print_json, progress, warn
from claimledger.schemas.errors import ClaimledgerError
from claimledger.validators import Procedure
from claimledger.validators.harness.calibration import calibrate
from claimledger.validators.harness.measure import Outcome, run
from claimledger.validators.harness.mutations import mutants
from claimledger.validators.harness.plot import calibration_svg
from claimledger.validators.harness.report import report
from claimledger.validators.harness.task import Task
from claimledger.validators.harness.task_lint import Rejected, lint_tasks, overlap


@click.command()
@click.argument("tasks_path", metavar="[TASKS]", type=FILE, required=False)
@procedure_option
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--overlap", "other_path", type=FILE, help="Another set of tasks: report what the two share.")
@click.option("--calibrate", "calibrating", is_flag=True, help="Choose the threshold of `responsive`.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the calibration in this SVG file.")
@click.option("--mutate", is_flag=True, help="Plant faults in the answers that are verified, and measure those too.")
@click.option("--records", type=FILE, help="With --mutate, in place of TASKS: alerts, as `check` reads them.")
@click.option("--responses", type=FILE, help="With --records: their answers.")
@id_field_option
@home_option
def command(
    tasks_path: str | None,
    procedure_path: str,
    form: str,
    other_path: str | None,
    calibrating: bool,
    plot: Path | None,
    mutate: bool,
    records: str | None,
    responses: str | None,
    id_field: str | None,
    home: Path | None,
) -> None:
    """Measure how often a false answer is verified, and an honest one refused.

    A task is {"record": ..., "response": ..., "expect": "verified" or "requires_investigation"}, and may carry "id",
    "verdict" (the right one), "forbidden" (strings) and "group". Exits with 0 for PASS, 1 for FAIL (any task
    false-verified) and 2 if it could not run.
    """
    if tasks_path and not (records or responses):
        lines = read_tasks(tasks_path)
    elif mutate and records and responses and not tasks_path:
        lines = _unlabelled(records, responses, id_field)
    else:
        raise click.UsageError("Give a file of TASKS, or else --mutate with --records and --responses.")
    if plot and plot.suffix.lower() != ".svg":
        raise click.UsageError("--plot draws an SVG file, so its name must end in .svg.")
    procedure = Procedure.load(procedure_path)
    if (calibrating or plot) and procedure.responsive is None:
        raise ClaimledgerError(f"{procedure_path} has no `responsive`, so there is no threshold to calibrate.")

    tasks, unreadable = _split(lines)
    tasks, rejected = lint_tasks(tasks, procedure.verdicts, allow_unlabelled=mutate)
    rejected = unreadable + rejected
    labelled, planted = _run(procedure, tasks, mutate)
    if not labelled and not planted:
        for each in rejected[:20]:
            warn(f"{each.task}: {each.reason}")
        raise ClaimledgerError("No answer is verified, so none can take a fault." if tasks else "No task is usable.")

    calibration = calibrate(labelled) if calibrating or plot else None
    shared = overlap(tasks, _split(read_tasks(other_path))[0]) if other_path else None
    found = report(labelled + planted, rejected, shared, calibration)
    if plot and calibration:
        plot.write_text(calibration_svg(calibration), "utf-8")
    if form == "json":
        fields = asdict(found)
        print_json({"result": fields.pop("result"), **fields.pop("gate"), **fields})
    else:
        print_report(found)
    sys.exit(0 if found.result == "PASS" else 1)


def _run(procedure: Procedure, tasks: list[Task], mutate: bool) -> tuple[list[Outcome], list[Outcome]]:
    """The outcomes of the labelled tasks, and of the planted faults."""
    labelled, planted = [], []
    with progress("Measuring", len(tasks)) as show:
        for done, task in enumerate(tasks, start=1):
            outcome = run(procedure, task)
            if task.expect:
                labelled.append(outcome)
            if mutate and outcome.verified and not (task.expect and outcome.fault):
                planted += [run(procedure, mutant) for mutant in mutants(procedure, outcome)]
            show(done)
    return labelled, planted


def _split(lines: Iterator[Task | BadLine]) -> tuple[list[Task], list[Rejected]]:
    tasks, unreadable = [], []
    for line in lines:
        if isinstance(line, Task):
            tasks.append(line)
        else:
            unreadable.append(Rejected(f"{line.file}, line {line.line}", line.cause))
    return tasks, unreadable


def _unlabelled(records: str, responses: str, id_field: str | None) -> Iterator[Task | BadLine]:
    with read_pairs(records, responses, id_field) as pairs:
        yield from pairs.bad_lines()
        for pair in pairs:
            if pair.records and pair.responses:
                yield Task(pair.record_id, pair.records[0].payload, pair.last_response.response or "", expect=None)
