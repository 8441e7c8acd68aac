"""One verdict, with all that a reviewer needs to decide on it."""

import json

from claimledger.ledger.queries.procedures import ProcedureQueries
from claimledger.ledger.queries.verdicts import VerdictQueries
from claimledger.ledger.results import Call, VerdictDetail
from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.validators.json_text import dump

_THE_PAIR = "run_id = {run_id:String} AND record_id = {record_id:String}"


class DetailQueries(VerdictQueries, ProcedureQueries):
    def verdict(self, verdict_id: str) -> VerdictDetail | None:
        if not (found := self.stored([verdict_id])):
            return None
        stored, event = found[0], found[0].event
        procedure = self.catalog().get(event.procedure_id or "", event.procedure_version or "")
        settled = stored.superseded_by or stored.resent_at or stored.reviews
        history = self.database.column(
            "SELECT event FROM review_outcomes FINAL WHERE verdict_id = {id:String}"
            " ORDER BY reviewed_at, review_offset",
            id=verdict_id,
        )
        return VerdictDetail(
            **dict(stored),
            view=self._view(event),
            procedure_text=procedure.text if procedure else None,
            allowed_verdicts=list(procedure.verdicts) if procedure else [],
            in_queue=event.status != "verified" and not settled and (event.held_until or 0) <= self.clock(),
            review_history=[ReviewOutcome.model_validate_json(each) for each in history],
            awaited_reviewers=self._awaited_reviewers(verdict_id),
            others=self.rows_of(self._other_ids(event)),
            calls=self._calls(event),
        )

    def _view(self, event: VerdictEvent) -> dict[str, str] | None:
        """Never one made under another version, which may show what this version withholds."""
        if event.record_position is None:
            return None
        text = self.database.value(
            f"SELECT view FROM records WHERE {_THE_PAIR} AND partition = {{partition:Int32}}"
            " AND offset = {offset:Int64} AND view != '' AND {version:String} IN ('', procedure_version) LIMIT 1",
            **_pair(event),
            partition=event.record_position.partition,
            offset=event.record_position.offset,
            version=event.procedure_version or "",
        )
        return None if text is None else {path: dump(value) for path, value in json.loads(text).items()}

    def _awaited_reviewers(self, verdict_id: str) -> list[str]:
        return self.database.column(
            "WITH outcomes AS (SELECT * FROM review_outcomes WHERE verdict_id = {id:String})"
            " SELECT DISTINCT reviewer FROM reviews WHERE verdict_id = {id:String}"
            " AND (partition, offset) NOT IN (SELECT review_partition, review_offset FROM outcomes)"
            " AND review_id NOT IN (SELECT review_id FROM outcomes) ORDER BY reviewer",
            id=verdict_id,
        )

    def _other_ids(self, event: VerdictEvent) -> list[str]:
        return self.database.column(
            f"SELECT verdict_id FROM verdicts FINAL WHERE {_THE_PAIR} AND record_id != ''"
            " AND verdict_id != {id:String} ORDER BY at, rank, verdict_id LIMIT 200",
            id=event.verdict_id,
            **_pair(event),
        )

    def _calls(self, event: VerdictEvent) -> list[Call]:
        rows = self.database.rows(
            "SELECT attempt, nullIf(model, '') AS model, input_tokens, output_tokens FROM responses FINAL"
            f" WHERE {_THE_PAIR} ORDER BY attempt, at, digest LIMIT 200",
            **_pair(event),
        )
        return [
            Call(**row, cost=self.prices.cost(row["model"], row["input_tokens"], row["output_tokens"])) for row in rows
        ]


def _pair(event: VerdictEvent) -> dict[str, str]:
    return {"run_id": event.run_id or "", "record_id": event.record_id or ""}
