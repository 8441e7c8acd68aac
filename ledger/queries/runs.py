"""Runs, silences and windows. The highest revision wins."""

import json
from typing import Final

from claimledger.ledger.database import Row
from claimledger.ledger.filters import RunFilter
from claimledger.ledger.queries.base import Queries, where
from claimledger.ledger.queries.whole_lists import whole_lists
from claimledger.ledger.results import Acknowledged, Page, Period, RunDetail, RunStatus
from claimledger.schemas.outputs import Reconciliation

_RUNS: Final = {
    "pipeline": "pipeline = {pipeline:String}",
    "state": "state = {state:String}",
    "alerting": "alerting = {alerting:Bool}",
    "since": "listed_at >= {since:Int64}",
    "until": "listed_at < {until:Int64}",
}
_WINDOWS: Final = {
    "pipeline": "name = {pipeline:String}",
    "since": "window_end > {since:Int64}",
    "until": "window_start < {until:Int64}",
}
_STATUS: Final = "SELECT event, alerting, acknowledged FROM run_states"
_MOST_WINDOWS: Final = 10_000


class RunQueries(Queries):
    def runs(self, wanted: RunFilter | None = None) -> Page[RunStatus]:
        """Runs and present silences, newest first, without their lists of ids."""
        given = dict(wanted or RunFilter())
        chosen = where(_RUNS, given)
        rows = self.database.rows(
            f"{_STATUS} WHERE {chosen} ORDER BY listed_at DESC, name LIMIT {{limit:UInt64}} OFFSET {{offset:UInt64}}",
            **given,
        )
        total = self.database.value(f"SELECT count() FROM run_states WHERE {chosen}", **given)
        return Page(items=[_status(row) for row in rows], total=total)

    def alerts(self) -> list[RunStatus]:
        """Whatever is wrong and has not been acknowledged, oldest first."""
        return [_status(row) for row in self.database.rows(f"{_STATUS} WHERE alerting ORDER BY listed_at, name")]

    def run_status(self, run_id: str) -> RunStatus | None:
        """None until the reconciler has reported it."""
        found = self.database.rows(f"{_STATUS} WHERE about = 'run' AND name = {{run_id:String}}", run_id=run_id)
        return _status(found[0]) if found else None

    def run(self, run_id: str) -> RunDetail | None:
        """As `run_status`, with its lists whole and its history."""
        if (status := self.run_status(run_id)) is None:
            return None
        (declared,) = self.database.rows(
            "SELECT argMinIf(error, (at, offset), error != '') AS first_error FROM runs WHERE run_id = {run_id:String}",
            run_id=run_id,
        )
        return RunDetail(
            **dict(status) | whole_lists(self.database, status),
            error=declared["first_error"] or None,
            history=self._history(run_id),
            acknowledgements=self.acknowledgements(run_id=run_id),
            rejudged_by=self.database.column(
                "SELECT run_id FROM runs WHERE rejudges = {run_id:String} GROUP BY run_id ORDER BY min(at), run_id",
                run_id=run_id,
            ),
        )

    def _history(self, run_id: str) -> list[Reconciliation]:
        changes: list[Reconciliation] = []
        for text in self.database.column(
            "SELECT event FROM reconciliations FINAL WHERE about = 'run' AND name = {run_id:String} ORDER BY revision",
            run_id=run_id,
        ):
            event = Reconciliation.model_validate_json(text)
            if not changes or _standing(event) != _standing(changes[-1]):
                changes.append(event)
        return changes

    def acknowledgements(self, *, run_id: str | None = None, pipeline: str | None = None) -> list[Acknowledged]:
        """Of a run, or of a pipeline's silences, oldest first."""
        rows = self.database.rows(
            "SELECT at, event FROM acknowledgements FINAL WHERE about = {about:String} AND name = {name:String}"
            " ORDER BY at, offset",
            about="run" if run_id else "silence",
            name=run_id or pipeline or "",
        )
        return [Acknowledged(at=row["at"], **json.loads(row["event"])) for row in rows]

    def pipelines(self) -> list[str]:
        return self.database.column("SELECT DISTINCT pipeline FROM reconciliations WHERE pipeline != '' ORDER BY 1")

    def windows(
        self, pipeline: str | None = None, since: int | None = None, until: int | None = None
    ) -> list[Reconciliation]:
        """Oldest first: the latest 10,000, if there are more."""
        given = {"pipeline": pipeline, "since": since, "until": until}
        events = self.database.column(
            f"SELECT event FROM windows WHERE {where(_WINDOWS, given)}"
            " ORDER BY window_start DESC, name DESC LIMIT {most:UInt64}",
            most=_MOST_WINDOWS,
            **given,
        )
        return [Reconciliation.model_validate_json(event) for event in reversed(events)]

    def periods(self, since: int, until: int, step: int, pipeline: str | None = None) -> list[Period]:
        """Runs summed over epoch-aligned stretches of `step` milliseconds. Those with no run are left out."""
        given = {"pipeline": pipeline, "since": since, "until": until}
        rows = self.database.rows(
            "SELECT intDiv(listed_at, {step:Int64}) * {step:Int64} AS start, countIf(about = 'run') AS runs,"
            " sum(found) AS found, sum(judged) AS judged, sum(verified) AS verified,"
            " sumIf(gap, state = 'gap') AS gap, arraySort(groupUniqArray(state)) AS states"
            f" FROM run_states WHERE {where(_RUNS, given)} GROUP BY start ORDER BY start",
            step=step,
            **given,
        )
        return [Period(end=row["start"] + step, **row) for row in rows]


def _status(row: Row) -> RunStatus:
    return RunStatus(alerting=row["alerting"], acknowledged=row["acknowledged"], **json.loads(row["event"]))


def _standing(event: Reconciliation) -> tuple[object, ...]:
    return event.state, event.final, event.gap if event.state == "gap" else None
