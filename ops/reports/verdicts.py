"""Verdicts as they come: for people, what needs a look and a count; for programs, each one as a line of JSON."""

from collections import Counter
from collections.abc import Iterable

import click

from claimledger.ops.terminal import counted, print_json, print_table, safe, say
from claimledger.schemas.verdict import Claim, Finding, Verdict

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "jsonl"]),
    default="text",
    show_default=True,
    help="text shows what needs a person; jsonl prints every verdict, one a line.",
)

_LONGEST_VALUE = 200
_LONGEST_MESSAGE = 600


def print_verdicts(verdicts: Iterable[tuple[str | None, Verdict]], form: str) -> bool:
    """Each verdict comes with its record's id, or None for an unreadable line. Returns whether all are verified."""
    verified: Counter[str] = Counter()
    findings: Counter[str] = Counter()
    notes: Counter[str] = Counter()
    flagged = 0
    for record_id, verdict in verdicts:
        findings.update({finding.code for finding in verdict.findings})
        notes.update({note.code for note in verdict.notes})
        if verdict.status == "verified":
            verified[verdict.verdict] += 1
        else:
            flagged += 1
        if form == "jsonl":
            print_json({"record_id": record_id, **verdict.model_dump()})
        elif verdict.status != "verified":
            _print_flagged(record_id, verdict)
    if form == "text":
        _print_counts(verified, flagged, findings, notes)
    return not flagged


def _print_flagged(record_id: str | None, verdict: Verdict) -> None:
    said = f"  (the model said: {safe(verdict.model_verdict, 80)})" if verdict.model_verdict else ""
    say(f"{record_id or 'An unreadable line'}{said}", bold=True)
    for finding in verdict.findings:
        say(f"  {finding.code}: {safe(finding.message, _LONGEST_MESSAGE)}", "red")
        if finding.claim is not None and finding.claim < len(verdict.claims):
            _print_claim(verdict.claims[finding.claim], finding)
    say()


def _print_claim(claim: Claim, finding: Finding) -> None:
    rows = {
        "claim": claim.claim,
        "denies" if claim.form == "absent" else "field": claim.path or claim.field,
        "quoted" if claim.form == "quote" else "cited": claim.cited,
        "record": finding.recorded or claim.recorded,
    }
    for name, text in rows.items():
        if text is not None:
            say(f"    {name:<7} {safe(text, _LONGEST_VALUE)}")


def _print_counts(verified: Counter[str], flagged: int, findings: Counter[str], notes: Counter[str]) -> None:
    tables = {"Finding": findings, "Note (not blocking)": notes, "Verified as": verified}
    for heading, counts in tables.items():
        if counts:
            rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
            print_table([heading, "Verdicts"], [[name, f"{count:,}"] for name, count in rows], right=["Verdicts"])
            say()
    total = counted(verified.total() + flagged, "verdict")
    say(
        f"{total}: {verified.total():,} verified, {flagged:,} to investigate.", "red" if flagged else "green", bold=True
    )
