"""Procedure versions, and what has happened to each."""

import json

from claimledger.ledger.queries.agreement import AgreementQueries
from claimledger.ledger.results import ProcedureStep, ProcedureVersion, Rate, Rates
from claimledger.streams.catalog import Catalog
from claimledger.validators import Procedure

_NOT_MEASURED = Rates(others=Rate.of(0, 0), authors=Rate.of(0, 0))


class ProcedureQueries(AgreementQueries):
    _folded: tuple[object, Catalog, list[ProcedureStep]] | None = None

    def catalog(self) -> Catalog:
        """The procedures as the ledger has them. It is shared, so only read it."""
        return self._fold()[0]

    def _fold(self) -> tuple[Catalog, list[ProcedureStep]]:
        """Parsing is slow, so the result is kept until the table changes."""
        mark = self.database.rows("SELECT count(), max(at) FROM procedures FINAL")
        folded = self._folded
        if folded is None or folded[0] != mark:
            catalog, steps = Catalog(), []
            for row in self.database.rows("SELECT at, event FROM procedures FINAL ORDER BY partition, offset"):
                step = ProcedureStep(at=row["at"], **json.loads(row["event"]))
                if catalog.record(step, step.at) is None:
                    steps.append(step)
            folded = self._folded = (mark, catalog, steps)
        return folded[1:]

    def procedures(self, procedure_id: str | None = None) -> list[ProcedureVersion]:
        """Each procedure's versions, in the order of publication. The counts are of standing verdicts."""
        catalog, steps = self._fold()
        agreement = {(each.procedure_id, each.version): each for each in self.agreement(procedure_id)}
        rows = self.database.rows(
            "SELECT procedure_id, procedure_version, status, count() AS n FROM standing_verdicts GROUP BY ALL"
        )
        counts = {(row["procedure_id"], row["procedure_version"], row["status"]): row["n"] for row in rows}
        found = []
        for version in catalog.versions(procedure_id):
            procedure, name = version.procedure, (version.procedure.id, version.procedure.version)
            in_force, problem = catalog.resolve(procedure.id)
            rates = agreement.get(name, _NOT_MEASURED)
            described = ProcedureVersion(
                procedure_id=procedure.id,
                version=procedure.version,
                digest=procedure.digest,
                text=procedure.text,
                authors=list(procedure.authors),
                published_at=version.published_at,
                published_by=version.published_by,
                standing=catalog.standing(procedure),
                in_force=in_force is procedure and problem is None,
                history=_history(procedure, version.published_at, version.published_by, steps),
                verified=counts.get((*name, "verified"), 0),
                requires_investigation=counts.get((*name, "requires_investigation"), 0),
                agreement=Rates(others=rates.others, authors=rates.authors),
            )
            found.append(described)
        return found


def _history(procedure: Procedure, at: int, by: str, steps: list[ProcedureStep]) -> list[ProcedureStep]:
    published = ProcedureStep(at=at, by=by, action="published", text="", version=procedure.version)
    tests = [step for step in steps if step.action == "tested" and step.digest == procedure.digest]
    switches = [
        step
        for step in steps
        if step.action in ("disabled", "enabled")
        and step.procedure_id == procedure.id
        and step.version in (None, procedure.version)
    ]
    return sorted([published, *tests, *switches], key=lambda step: step.at)
