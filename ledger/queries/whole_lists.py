"""A run's missing and unexpected ids. An event has room for only some; the rest follow from the other tables."""

import json
from typing import Any, Final

from claimledger.ledger.database import Database
from claimledger.schemas.outputs import Reconciliation

_SIGHTINGS: Final = """
    SELECT record_id, groupUniqArray(place) AS places, argMax(place, rank) AS standing FROM (
        SELECT arrayJoin(record_ids) AS record_id, 'declared' AS place, 0 AS rank FROM runs
        WHERE run_id = {run_id:String} AND at <= {until:Int64}
        UNION ALL
        SELECT record_id, 'record', 0 FROM records WHERE run_id = {run_id:String} AND at <= {until:Int64}
        UNION ALL
        SELECT record_id, 'response', 0 FROM responses WHERE run_id = {run_id:String} AND at <= {until:Int64}
        UNION ALL
        SELECT record_id, if(kind = 'error' AND has(codes, 'procedure_disabled'), 'procedure', toString(kind)), rank
        FROM verdicts WHERE run_id = {run_id:String} AND rank > 0 AND at <= {until:Int64}
    ) GROUP BY record_id
"""
_STAGE: Final = """multiIf(
    standing = 'conflict', 'conflict',
    standing = 'error', 'model_error',
    standing = 'procedure' OR hasAll(places, ['record', 'response']), 'procedure',
    has(places, 'record'), 'record',
    has(places, 'response'), 'response',
    'declared'
)"""
_FOR_EVER: Final = 2**62


def whole_lists(database: Database, latest: Reconciliation) -> dict[str, Any]:
    """The fields `missing`, `unexpected` and `cut`. It stays cut only where the ledger lacks the rows to do better."""
    stored = database.value(
        "SELECT lists FROM reconciliations WHERE about = 'run' AND name = {run_id:String}"
        " AND revision = {revision:Int64}",
        run_id=latest.run_id,
        revision=latest.revision,
    )
    lists: dict[str, Any] = json.loads(stored or '{"missing": [], "unexpected": []}')
    if not latest.cut:
        return lists
    given = {"run_id": latest.run_id, "until": latest.as_of if latest.final else _FOR_EVER}
    by_count = latest.by_count or latest.pipeline is None
    owed = "true" if by_count else "has(places, 'declared')"
    missing = database.rows(
        f"SELECT record_id, {_STAGE} AS stage FROM ({_SIGHTINGS})"
        f" WHERE {owed} AND NOT has(places, 'answer') ORDER BY record_id",
        **given,
    )
    unexpected = database.column(
        f"SELECT record_id FROM ({_SIGHTINGS}) WHERE NOT has(places, 'declared') AND {{any:Bool}} ORDER BY record_id",
        any=latest.unexpected_count > 0,
        **given,
    )
    answered = database.value(f"SELECT count() FROM ({_SIGHTINGS}) WHERE {owed} AND has(places, 'answer')", **given)
    all_seen = len(missing) + answered >= len(lists["missing"]) + latest.judged
    if answered < latest.judged or not all_seen or len(unexpected) < latest.unexpected_count:
        return lists  # rows have expired, or are still on their way: a longer list would be a wrong one
    if latest.state == "in_flight":
        missing = []
    unnamed = not by_count and latest.state != "in_flight" and len(missing) + answered < latest.found
    return {"missing": missing, "unexpected": unexpected, "cut": unnamed}
