"""The SQL for a VerdictFilter, and the rows that it gives."""

from typing import Final

from claimledger.ledger.database import Row
from claimledger.ledger.filters import VerdictFilter
from claimledger.ledger.queries.base import where
from claimledger.ledger.results import VerdictRow

_OPTIONAL: Final = "model_verdict severity run_id record_id attempt procedure_id procedure_version site subject".split()  # noqa: SIM905
ROW_COLUMNS: Final = ", ".join(["verdict_id, at, kind, status, verdict, codes, findings, message", *_OPTIONAL])

_REVIEWED: Final = "verdict_id IN (SELECT verdict_id FROM review_outcomes WHERE status = 'accepted')"
_SCOPES: Final = {
    "all": "verdicts FINAL WHERE true",
    "standing": "standing_verdicts WHERE true",
    "queue": f"standing_verdicts WHERE status != 'verified' AND held_until <= {{now:Int64}} AND NOT {_REVIEWED}",
}
_CONDITIONS: Final = {
    "status": "status = {status:String}",
    "kind": "kind = {kind:String}",
    "reviewed": f"({_REVIEWED}) = {{reviewed:Bool}}",
    "rejudged": "(rejudges != '') = {rejudged:Bool}",
    "run_id": "run_id = {run_id:String}",
    "record_id": "record_id = {record_id:String}",
    "procedure_id": "procedure_id = {procedure_id:String}",
    "version": "procedure_version = {version:String}",
    "site": "site = {site:String}",
    "subject": "subject = {subject:String}",
    "code": "has(codes, {code:String})",
    "field": "has(fields, {field:String})",
    "flag": "has(arrayZip(codes, fields), ({code:String}, {field:String}))",
    "since": "at >= {since:Int64}",
    "until": "at < {until:Int64}",
}
_MOST_WORDS: Final = 10


def selection(wanted: VerdictFilter, now: int) -> tuple[str, Row]:
    """What follows FROM, up to the end of WHERE, and its parameters. It leaves out order and paging."""
    given: Row = dict(wanted) | {"now": now, "flag": wanted.code and wanted.field}
    sql = f"{_SCOPES[wanted.scope]} AND {where(_CONDITIONS, given)}"
    for number, word in enumerate((wanted.search or "").casefold().split()[:_MOST_WORDS]):
        sql += f" AND position(words, {{word{number}:String}}) > 0"
        given[f"word{number}"] = word
    return sql, given


def verdict_row(row: Row) -> VerdictRow:
    """From ROW_COLUMNS."""
    optional = {name: row[name] or None for name in _OPTIONAL}
    return VerdictRow.model_validate(row | optional | {"codes": row["codes"][: row["findings"]]})
