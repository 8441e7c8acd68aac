"""What reviewers made of the verdicts. Each reviewer's latest decision counts, for the version that it was about."""

from typing import Final

from claimledger.ledger.database import Row
from claimledger.ledger.queries.base import Queries, where
from claimledger.ledger.results import Agreement, Precision, Rate, Rates

_CONDITIONS: Final = {"procedure_id": "procedure_id = {procedure_id:String}"}


class AgreementQueries(Queries):
    def agreement(self, procedure_id: str | None = None) -> list[Agreement]:
        """For each version that has reviews. Where the model gave no verdict, there was nothing to agree with."""
        return [
            Agreement(**row, **dict(_rates(row["agreed"])))
            for row in self._reviews_by("version", f"{_tally('agrees', 'true')} AS agreed", procedure_id)
        ]

    def precision(self, procedure_id: str | None = None) -> list[Precision]:
        """For each version and site that has reviews."""
        confirmed = _tally("agrees", "verdict_status = 'verified'")
        rejected = _tally("flag_correct", "verdict_status = 'requires_investigation'")
        return [
            Precision(
                procedure_id=row["procedure_id"],
                version=row["version"],
                site=row["site"] or None,
                confirmed=_rates(row["confirmed"]),
                rejected=_rates(row["rejected"]),
            )
            for row in self._reviews_by(
                "version, site", f"site, {confirmed} AS confirmed, {rejected} AS rejected", procedure_id
            )
        ]

    def _reviews_by(self, groups: str, columns: str, procedure_id: str | None) -> list[Row]:
        given = {"procedure_id": procedure_id}
        return self.database.rows(
            f"SELECT procedure_id, procedure_version AS version, {columns} FROM standing_reviews"
            f" WHERE procedure_version != '' AND {where(_CONDITIONS, given)}"
            f" GROUP BY procedure_id, {groups} ORDER BY procedure_id, {groups}",
            **given,
        )


def _tally(answer: str, among: str) -> str:
    """Yes and answered for others, then for authors."""
    counts = [
        f"countIf({among} AND {who} AND {said})"
        for who in ("NOT by_author", "by_author")
        for said in (f"ifNull({answer}, false)", f"{answer} IS NOT NULL")
    ]
    return f"[{', '.join(counts)}]"


def _rates(tally: list[int]) -> Rates:
    return Rates(others=Rate.of(*tally[:2]), authors=Rate.of(*tally[2:]))
