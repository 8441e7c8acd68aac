"""`claimledger procedure test`: run a procedure's fixtures, and publish the result."""

import sys
from pathlib import Path
from typing import Any, Final

import click

from claimledger.ops import judging
from claimledger.ops.files.options import FILE
from claimledger.ops.files.responses import read_responses
from claimledger.ops.files.row import BadLine
from claimledger.ops.options import by_option, home_option
from claimledger.ops.terminal import print_json, print_table, progress, say
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import ProcedureEvent, Record, Response
from claimledger.streams import Client, Settings
from claimledger.streams.judge.attempts import final_response
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.threads import each
from claimledger.validators import Procedure, fixtures
from claimledger.validators.json_text import as_text

_EXIT: Final = {"passed": 0, "failed": 1, "could_not_run": 2}
_BLANK: Final = Response(run_id="fixtures", record_id="fixture")


@click.command()
@click.argument("name", metavar="FILE|ID")
@judging.version_option
@click.option("--recorded", is_flag=True, help="Use each fixture's own `response`, even if a model is configured.")
@click.option("--responses", type=FILE, help="Use these recorded answers. A line's record_id is a fixture's name.")
@click.option("--no-publish", is_flag=True, help="Only show the result. With a file, this needs no service.")
@by_option
@judging.model_options
@judging.format_option
@home_option
def command(
    name: str,
    version: str | None,
    recorded: bool,
    responses: str | None,
    no_publish: bool,
    by: str,
    form: str,
    home: Path | None,
    **flags: Any,
) -> None:
    """Run a procedure's fixtures. A version that has fixtures is in force only once they have passed.

    They run against the judge's model if one is configured, and otherwise against recorded answers. Exits with 0
    if they passed or there are none, 1 if one failed, and 2 if they could not run, as in a model outage.
    """
    settings = Settings.load(home)
    options = judging.judge_options(settings, flags)
    judging.show_warnings(options)
    procedure = judging.find_procedure(settings, name, version)
    if not procedure.fixtures:
        if form == "json":
            print_json({"procedure_id": procedure.id, "version": procedure.version, "outcome": "untested"})
        else:
            say(f"{procedure.id} version {procedure.version} has no fixtures, so it is shown as untested.")
        return
    client = None if no_publish else _reach_kafka(settings)

    if responses or recorded or not (options.endpoint or options.model):
        source, answers = "recorded", _from_file(procedure, responses) if responses else _recorded(procedure)
    else:
        model = Model(options)
        source, answers = model.name, _from_model(procedure, model)
    marks = [fixtures.mark(procedure, *pair) for pair in zip(procedure.fixtures, answers, strict=True)]
    event = fixtures.tested(procedure, marks, source, by)
    if client:
        client.send(event)
        client.flush()

    if form == "json":
        shown = [vars(mark) | {"verdict": mark.verdict.model_dump()} for mark in marks]
        print_json(event.model_dump(exclude={"action", "text"}) | {"published": bool(client), "fixtures": shown})
    else:
        _print(event, marks)
        say(_consequence(client, procedure, event) if client else "The result was not published.")
    sys.exit(_EXIT[event.outcome or "could_not_run"])


def _reach_kafka(settings: Settings) -> Client:
    """Before any call is paid for."""
    try:
        client = Client(settings)
        client.catalog()
    except ClaimledgerError as error:
        raise ClaimledgerError(f"{error}. To test without publishing the result, give --no-publish") from None
    return client


def _recorded(procedure: Procedure) -> list[Response]:
    missing = {"error": "the fixture has no `response`; give --responses, or --endpoint and --model"}
    return [
        _BLANK.model_copy(update=missing if said is None else {"response": as_text(said, "response")})
        for said in (fixture.response for fixture in procedure.fixtures)
    ]


def _from_file(procedure: Procedure, path: str) -> list[Response]:
    found: dict[str, Response] = {}
    for line in read_responses(path):
        if isinstance(line, BadLine):
            raise ClaimledgerError(line.message)
        kept = {key: getattr(line, key) for key in ("response", "error", "attempt", "procedure_digest")}
        response = _BLANK.model_copy(update=kept)
        first = found.setdefault(line.record_id, response)
        if response.attempt == first.attempt and response != first:
            raise ClaimledgerError(f"{path}, line {line.line}: a second, different answer for the same fixture")
        found[line.record_id] = max(first, response, key=lambda one: one.attempt)
    missing = _BLANK.model_copy(update={"error": f"{path} has no answer whose record_id is this fixture's name"})
    return [found.get(fixture.name, missing) for fixture in procedure.fixtures]


def _from_model(procedure: Procedure, model: Model) -> list[Response]:
    """Once a call has given up the test cannot pass, so no more are started."""
    found: dict[int, Response] = {}
    records = (
        Record(run_id="fixtures", record_id=str(number), procedure_id=procedure.id, payload=fixtures.payload(fixture))
        for number, fixture in enumerate(procedure.fixtures)
        if not any(response.error for response in found.values())
    )
    with progress("Running fixtures", len(procedure.fixtures)) as update:
        for response in each(lambda one: final_response(model, procedure, one), records, model.options.concurrency):
            found[int(response.record_id)] = response
            update(len(found))
    skipped = _BLANK.model_copy(update={"error": "it was not made, since an earlier one gave up"})
    return [found.get(number, skipped) for number in range(len(procedure.fixtures))]


def _print(event: ProcedureEvent, marks: list[fixtures.Mark]) -> None:
    rows = [(m.name, m.outcome.replace("_", " "), m.expected, m.verdict.verdict, m.attempts) for m in marks]
    print_table(["Fixture", "Result", "Expected", "Got", "Attempts"], rows, right=["Attempts"])
    say()
    for mark in marks:
        for finding in mark.verdict.findings if mark.outcome != "passed" else ():
            say(f"{mark.name}: {finding.code}: {finding.message}")
    say(f"{event.procedure_id} version {event.version}, answers from {event.model}: {event.note}", bold=True)


def _consequence(client: Client, procedure: Procedure, event: ProcedureEvent) -> str:
    catalog = client.catalog()
    standing = catalog.standing(procedure)
    if catalog.get(procedure.id, procedure.version) != procedure:
        if standing == "passed":
            return "The result is published. `claimledger procedure publish` will put this text in force."
        return "The result is published. This text is not."
    if standing == "passed" and event.outcome != "passed":
        return "The result is published. The version passed before and stays in force until it is disabled."
    state = {"passed": "in force", "disabled": "disabled"}.get(standing, "not in force")
    return f"The result is published. The version is {state}."
