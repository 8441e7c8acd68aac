"""All the checks, and the counts that show what they had to work on."""

from checker.evidence import Evidence, Problem
from checker.ledger_checks import once_in_the_ledger
from checker.report_checks import true_reports
from checker.verdict_checks import committed_last, nothing_false, nothing_lost, one_id_each

CHECKS = (nothing_lost, nothing_false, one_id_each, committed_last, true_reports, once_in_the_ledger)


def problems(evidence: Evidence) -> list[Problem]:
    return sorted({problem for check in CHECKS for problem in check(evidence)})


def load(evidence: Evidence) -> dict[str, int]:
    """What every run must have had some of, or it proves too little."""
    whole = {key: pair for key, pair in evidence.pairs.items() if pair.record and pair.response}
    return {
        "whole pairs": len(whole),
        "that verify rejects": sum(not pair.accepted for pair in whole.values()),
        "with the response first": sum(pair.response.at < pair.record.at for pair in whole.values()),
        "with a half past the deadline": sum(
            abs(pair.response.at - pair.record.at) > evidence.deadline for pair in whole.values()
        ),
        "pairs with a half lost": len(evidence.pairs) - len(whole),
        "duplicate inputs": sum(pair.duplicates for pair in evidence.pairs.values()),
        "runs": len(evidence.runs),
    }


def results(evidence: Evidence) -> dict[str, int]:
    ids = {verdict.id for verdict in evidence.verdicts}
    return {
        "verdicts": len(ids),
        "redelivered": len(evidence.verdicts) - len(ids),
        "verdicts in the ledger": len(evidence.ledger_verdict_ids),
        "timeouts": len({verdict.id for verdict in evidence.verdicts if verdict.kind == "timeout"}),
        "runs reported with a gap": len({report.run_id for report in evidence.reports if report.state == "gap"}),
        "runs reported as lagging": len({report.run_id for report in evidence.reports if report.state == "lagging"}),
    }
