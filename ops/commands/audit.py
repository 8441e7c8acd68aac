"""`claimledger audit`"""

import sys
from collections import Counter
from pathlib import Path

import click

from claimledger.ledger.audit import Audited, audit
from claimledger.ledger.filters import VerdictFilter
from claimledger.ops.options import home_option
from claimledger.ops.server.arguments import an_id
from claimledger.ops.server.client import open_ledger
from claimledger.ops.terminal import counted, print_json, progress, say, warn
from claimledger.schemas.errors import ClaimledgerError
from claimledger.streams.kafka import Broker
from claimledger.streams.settings import Settings


@click.command("audit")
@click.option("--run", "run_id", type=an_id, metavar="ID", help="Only this run's verdicts.")
@click.option(
    "--procedure", "procedure_id", type=an_id, metavar="ID", help="Only the verdicts under the procedure with this id."
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@home_option
def command(run_id: str | None, procedure_id: str | None, form: str, home: Path | None) -> None:
    """Verify stored verdicts again from their inputs, and list each difference.

    Each verdict's record, response and procedure are read back from Kafka and checked against its digests, and the
    ledger's copy is compared with the published one. Nothing is changed. Exits with 1 if anything differs. JSON is one
    line for each verdict that differs.
    """
    settings = Settings.load(home)
    broker = Broker(settings)
    wanted = VerdictFilter(scope="all", order="oldest", run_id=run_id, procedure_id=procedure_id, limit=1)
    depths: Counter[str] = Counter()
    differing = 0
    with open_ledger(settings) as ledger:
        total = ledger.verdicts(wanted).total
        if not total and (run_id or procedure_id):
            raise ClaimledgerError("the ledger has no verdict of that run or procedure")
        with progress("Auditing", total) as update:
            for result in audit(ledger.each_verdict(wanted), broker):
                depths[result.depth] += 1
                update(depths.total())
                if result.differences:
                    differing += 1
                    _print(result, form)
    summary = (
        f"{counted(depths.total(), 'verdict')} audited: {depths['verified_again']:,} verified again, "
        f"{depths['digests_only']:,} checked by digest alone. {counted(differing, 'differs', 'differ')}."
    )
    (say if form == "text" else warn)(summary)
    if depths["expired"]:
        warn(f"{counted(depths['expired'], 'verdict')} could not be verified again: retention has removed an input")
    sys.exit(1 if differing else 0)


def _print(result: Audited, form: str) -> None:
    if form == "json":
        print_json(result.model_dump())
        return
    say(f"{result.verdict_id} (run {result.run_id}, record {result.record_id})", "red")
    for difference in result.differences:
        say(f"  {difference.what}")
        say(f"    stored: {difference.stored}")
        say(f"    now:    {difference.now}")
