"""Which verdicts moved between two judgings of the same records."""

from typing import Final

from claimledger.ledger.filters import MoveFilter
from claimledger.ledger.queries.verdicts import VerdictQueries
from claimledger.ledger.results import Move, Moves, Shift
from claimledger.schemas.errors import ClaimledgerError

_OUTCOME: Final = "(verdict_id, verdict, if(status = 'verified', verdict, model_verdict))"

_BETWEEN_RUNS: Final = f"""
    SELECT record_id, '' AS payload_digest, at, {_OUTCOME} AS outcome, run_id = {{new_run:String}} AS is_new
    FROM standing_verdicts WHERE kind = 'answer' AND run_id IN ({{old_run:String}}, {{new_run:String}})
"""
_BETWEEN_VERSIONS: Final = f"""
    SELECT record_id, payload_digest, at, {_OUTCOME} AS outcome, procedure_version = {{new_version:String}} AS is_new
    FROM standing_verdicts AS judged
    LEFT JOIN (
        SELECT run_id, record_id, argMin(payload_digest, (at, offset)) AS payload_digest FROM records
        WHERE procedure_id = {{procedure_id:String}} GROUP BY run_id, record_id
    ) AS payloads USING (run_id, record_id)
    WHERE kind = 'answer' AND procedure_id = {{procedure_id:String}}
      AND procedure_version IN ({{old_version:String}}, {{new_version:String}})
"""
"""Two runs may give one id to different alerts, so across runs the payload must be the same too."""


class MoveQueries(VerdictQueries):
    def moves(self, wanted: MoveFilter) -> Moves:
        """Compares each record's latest standing answer on either side."""
        if wanted.old_run and wanted.new_run:
            answers = _BETWEEN_RUNS
        elif wanted.procedure_id and wanted.old_version and wanted.new_version:
            answers = _BETWEEN_VERSIONS
        else:
            raise ClaimledgerError("give old_run and new_run, or procedure_id, old_version and new_version")
        pairs = (
            "SELECT record_id, payload_digest, argMaxIf(outcome, (at, outcome), NOT is_new) AS old,"
            " argMaxIf(outcome, (at, outcome), is_new) AS new, (old.2, old.3) != (new.2, new.3) AS moved"
            f" FROM ({answers}) GROUP BY record_id, payload_digest HAVING old.1 != '' AND new.1 != ''"
        )
        shifts = self.database.rows(
            "SELECT old.2 AS old_verdict, new.2 AS new_verdict, count() AS records, countIf(moved) AS moves"
            f" FROM ({pairs}) GROUP BY 1, 2 ORDER BY 1, 2",
            **dict(wanted),
        )
        page = self.database.rows(
            f"SELECT old.1 AS old_id, new.1 AS new_id FROM ({pairs}) WHERE moved"
            " ORDER BY record_id, payload_digest LIMIT {limit:UInt64} OFFSET {offset:UInt64}",
            **dict(wanted),
        )
        rows = {row.verdict_id: row for row in self.rows_of([each for pair in page for each in pair.values()])}
        return Moves(
            items=[Move(old=rows[pair["old_id"]], new=rows[pair["new_id"]]) for pair in page],
            total=sum(row["moves"] for row in shifts),
            compared=sum(row["records"] for row in shifts),
            matrix=[Shift(**row) for row in shifts],
        )
