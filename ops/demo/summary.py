"""The demo's one screen."""

import textwrap
from collections import Counter

from rich.text import Text

from claimledger.ops.demo.outcome import Outcome
from claimledger.ops.terminal import print_table, say

_COLOURS = {"complete": "green", "quiet": "blue", "gap": "red", "failed": "red"}
_NUMBERS = ("found", "judged", "verified", "to investigate", "gap")
_WIDTH = 80


def print_summary(outcome: Outcome) -> None:
    say("One night, read back from the ledger. Alerts and answers are made-up samples.", bold=True)
    say()
    _print_runs(outcome)
    say()
    _print_verdicts(outcome)


def _print_runs(outcome: Outcome) -> None:
    rows = [
        (
            run.pipeline,
            Text(str(run.state), _COLOURS.get(str(run.state), "")),
            *(run.found, run.judged, run.verified, run.requires_investigation, run.gap),
        )
        for run in outcome.runs
    ]
    print_table(("pipeline", "state", *_NUMBERS), rows, right=_NUMBERS)
    say()
    for run in outcome.runs:
        for missing in run.missing:
            say(f"Missing   {missing.record_id} was found and never judged; last seen: {missing.stage}", "red")
        if run.error:
            say(f"Failed    {run.pipeline}: {run.error}", "red")
    verified = Counter(each.verdict for each in outcome.verdicts if each.status == "verified")
    say("Verified  " + ", ".join(f"{count} {verdict}" for verdict, count in verified.most_common()), "green")


def _print_verdicts(outcome: Outcome) -> None:
    flagged = [each for each in outcome.verdicts if each.status != "verified"]
    say(f"Sent to a person: {len(flagged)}", bold=True)
    for verdict in flagged:
        for finding in verdict.findings:
            heading = f"{verdict.record_id or verdict.event_position!s:<11} {finding.code:<19} "
            for line in textwrap.wrap(finding.message, _WIDTH, initial_indent=heading, subsequent_indent=" " * 32):
                say(line)
