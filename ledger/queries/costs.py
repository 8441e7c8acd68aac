"""Tokens and cost. Every response counts, retries and failed calls too; a redelivered one counts once."""

from typing import Final

from claimledger.ledger.queries.base import Queries, where
from claimledger.ledger.results import Cost

_CONDITIONS: Final = {
    "procedure_id": "procedure_id = {procedure_id:String}",
    "since": "at >= {since:Int64}",
    "until": "at < {until:Int64}",
}


class CostQueries(Queries):
    def costs(self, procedure_id: str | None = None, since: int | None = None, until: int | None = None) -> list[Cost]:
        """By procedure version and model. An assessment is one record of one run."""
        given = {"procedure_id": procedure_id, "since": since, "until": until}
        rows = self.database.rows(
            "SELECT procedure_id, version, model, uniqExact(pair) AS assessments, count() AS calls,"
            " countIf(input_tokens IS NULL AND output_tokens IS NULL) AS calls_without_tokens,"
            " sum(input_tokens) AS tokens_in, sum(output_tokens) AS tokens_out"
            " FROM (SELECT *, sipHash64(run_id, record_id) AS pair FROM responses FINAL) AS calls_made LEFT JOIN ("
            "  SELECT sipHash64(run_id, record_id) AS pair, min(procedure_id) AS procedure_id,"
            "  max(procedure_version) AS version FROM records GROUP BY pair"
            f") AS asked USING pair WHERE {where(_CONDITIONS, given)} GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
            **given,
        )
        found = []
        for row in rows:
            cost = self.prices.cost(row["model"], row["tokens_in"], row["tokens_out"])
            fields = {name: row[name] or None for name in ("procedure_id", "version", "model")} | {
                "input_tokens": row["tokens_in"] or 0,
                "output_tokens": row["tokens_out"] or 0,
                "cost": cost,
                "cost_per_assessment": None if cost is None else cost / row["assessments"],
            }
            found.append(Cost.model_validate(row | fields))
        return found
