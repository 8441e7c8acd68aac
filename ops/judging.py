"""What the commands that call a model share: its flags, and a procedure named by file or by id."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Final, TypeVar

import click
from pydantic import ValidationError

from claimledger.ops import logs
from claimledger.ops.terminal import progress, warn
from claimledger.schemas.codec import explain
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.inputs import Record, Run
from claimledger.schemas.outputs import VerdictEvent
from claimledger.streams import Client, Settings
from claimledger.streams.judge.model import Model
from claimledger.streams.judge.options import JudgeOptions
from claimledger.streams.judge.own_run import answer_run, await_verdicts, put_in_force, send_run
from claimledger.validators import Procedure

CommandT = TypeVar("CommandT", bound=Callable[..., None])

_MODEL_FLAGS: Final = (
    click.option("--endpoint", metavar="URL", help="An OpenAI-compatible API, such as http://127.0.0.1:8000/v1."),
    click.option("--model", metavar="NAME", help="The model. Its key, if any, goes in $CLAIMLEDGER_JUDGE_API_KEY."),
    click.option("--attempts", type=int, help="Answers for one record; 1 turns the bounce off. Default: 3."),
    click.option("--concurrency", type=int, help="Calls at once. Default: 4."),
    click.option("--requests-per-minute", type=float, help="Retries included. Default: 300."),
    click.option("--max-tokens", type=int, help="The longest answer. Default: the server's."),
)

format_option = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
version_option = click.option("--version", help="With a procedure's id: this version. Default: the one in force.")
wait_option = click.option(
    "--wait-seconds",
    type=click.FloatRange(min=0, min_open=True),
    default=300,
    show_default=True,
    help="Stop waiting for verdicts when nothing has come for this long.",
)


def model_options(command: CommandT) -> CommandT:
    """The command takes them as `**flags`, for `judge_options`."""
    for flag in reversed(_MODEL_FLAGS):
        command = flag(command)
    return command


def judge_options(settings: Settings, flags: Mapping[str, Any]) -> JudgeOptions:
    """The flags that were given, over the `[judge]` settings."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    try:
        return JudgeOptions.model_validate(dict(settings.section("judge", JudgeOptions)) | given)
    except ValidationError as error:
        raise ClaimledgerError(explain(error)) from None


def show_warnings(options: JudgeOptions) -> None:
    """For a command that a person watches: retries and outages appear as plain lines."""

    class Warnings(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(logs.without_secrets(record.getMessage(), options.secrets))

    logging.getLogger("claimledger").addHandler(Warnings(logging.WARNING))


def find_procedure(settings: Settings, name: str, version: str | None) -> Procedure:
    """The file of that name if there is one, or if it looks like one; else the published procedure with that id."""
    if not (Path(name).is_file() or name.lower().endswith(".md")):
        return Client(settings).procedure(name, version)
    if version:
        raise ClaimledgerError("--version goes with a procedure's id; a file names its own")
    return Procedure.load(name)


def judge_run(
    client: Client, options: JudgeOptions, procedure: Procedure, run: Run, records: list[Record], patience: float
) -> dict[str, VerdictEvent]:
    """Publishes a run, answers it if a model is configured, and returns the worker's verdicts by record id."""
    model = Model(options) if options.endpoint or options.model else None
    put_in_force(client, procedure)
    send_run(client, run, records)
    if model:
        with progress("Judging", len(records)) as update:
            answer_run(client, model, procedure, records, update)
    else:
        warn(f"no model is configured here, so run {run.run_id} waits for `claimledger judge` to answer it")
    verdicts = await_verdicts(client, run.run_id, patience)
    if len(verdicts) < len(records):
        needs = "`claimledger worker`" if model else "`claimledger worker` and `claimledger judge`"
        warn(f"stopped waiting for run {run.run_id}, which stays published. It needs {needs} running")
    return verdicts
