"""`claimledger rollup`: judge a subject by their verified verdicts."""

import sys
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

import click

from claimledger.ledger.filters import VerdictFilter
from claimledger.ops import judging
from claimledger.ops.options import home_option
from claimledger.ops.server.client import open_ledger
from claimledger.ops.terminal import counted, print_json, say
from claimledger.schemas.errors import ClaimledgerError
from claimledger.schemas.limits import MAX_ID_LENGTH
from claimledger.schemas.outputs import VerdictEvent
from claimledger.streams import Client, Settings, clock
from claimledger.streams.judge import rollup


def _print_sample(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(files("claimledger.streams.judge").joinpath("sample_rollup.md").read_text("utf-8"), nl=False)
        context.exit()


def _milliseconds(_: click.Context, __: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    try:
        when = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter("write a date or an ISO 8601 time, such as 2026-03-01") from None
    return min(max(0, round(when.replace(tzinfo=when.tzinfo or UTC).timestamp() * 1000)), 10**13)


@click.command()
@click.option("--subject", required=True, help="The person or account, as in the records' `subject`.")
@click.option("--procedure", "name", metavar="FILE|ID", required=True, help="A file, or a published procedure's id.")
@judging.version_option
@click.option("--days", type=click.FloatRange(0, 36_500, min_open=True), default=30, help="The window. Default: 30.")
@click.option("--since", metavar="TIME", callback=_milliseconds, help="The window's start, in place of --days. UTC.")
@click.option("--until", metavar="TIME", callback=_milliseconds, help="The window's end, not included. Default: now.")
@click.option("--dry-run", is_flag=True, help="Print the record, and neither publish it nor call a model.")
@click.option(
    "--sample", is_flag=True, is_eager=True, expose_value=False, callback=_print_sample, help="Print a procedure."
)
@judging.model_options
@judging.wait_option
@judging.format_option
@home_option
def command(
    subject: str,
    name: str,
    version: str | None,
    days: float,
    since: int | None,
    until: int | None,
    dry_run: bool,
    wait_seconds: float,
    form: str,
    home: Path | None,
    **flags: Any,
) -> None:
    """Make one record from a subject's verified verdicts across procedures, and judge it under its own procedure.

    Exits with 0 if the rollup is verified or there is too little to roll up, 1 if it needs a person, and 2 if it
    could not run.
    """
    settings = Settings.load(home)
    options = judging.judge_options(settings, flags)
    judging.show_warnings(options)
    procedure = judging.find_procedure(settings, name, version)
    floor = rollup.floor_of(procedure)
    until = clock.now() if until is None else until
    since = max(0, until - round(days * 86_400_000)) if since is None else since
    if since >= until:
        raise ClaimledgerError("the window is empty: --since must be before --until")
    if not 0 < len(subject) <= MAX_ID_LENGTH:
        raise ClaimledgerError(f"a subject has between 1 and {MAX_ID_LENGTH:,} characters")

    with open_ledger(settings) as ledger:
        standing = ledger.each_verdict(VerdictFilter(subject=subject, since=since, until=until, rejudged=False))
        verdicts = rollup.evidence((stored.event, stored.reviews) for stored in standing)
    content = rollup.payload(subject, since, until, verdicts)
    if dry_run:
        print_json(content)
        return
    verdict = None
    if len(verdicts) >= floor:
        run, record = rollup.rollup_run(procedure, content)
        client = Client(settings)
        client.broker.ensure_topics()
        verdict = judging.judge_run(client, options, procedure, run, [record], wait_seconds).get(record.record_id)
        if verdict is None:
            sys.exit(2)

    if form == "json":
        print_json({"record": content, "verdict": verdict.model_dump(mode="json") if verdict else None})
    else:
        say(
            f"{subject} has {counted(len(verdicts), 'verified verdict')} from {content['since']} to {content['until']}."
        )
        _print(verdict, floor)
    sys.exit(1 if verdict and verdict.status != "verified" else 0)


def _print(verdict: VerdictEvent | None, floor: int) -> None:
    if verdict is None:
        say(f"The procedure needs {floor}, so nothing was published.")
        return
    say(f"{verdict.verdict} ({verdict.severity})" if verdict.severity else verdict.verdict, bold=True)
    for fact in verdict.facts:
        say(f"  {fact}")
    for finding in (*verdict.findings, *verdict.notes):
        say(f"  {finding.code}: {finding.message}")
    say(f"Verdict {verdict.verdict_id}, in run {verdict.run_id}.")
