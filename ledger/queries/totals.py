"""Counts for monitoring. They name pipelines, procedures and codes, and nothing that a record holds."""

from typing import Final

from claimledger.ledger.database import Row
from claimledger.ledger.filters import VerdictFilter
from claimledger.ledger.queries.base import Queries
from claimledger.ledger.queries.selection import selection
from claimledger.ledger.results import PassedOver
from claimledger.schemas.position import Position

_HOUR: Final = 3_600_000
_WEEK: Final = 168 * _HOUR


class TotalQueries(Queries):
    def run_totals(self) -> list[Row]:
        """By `pipeline` and `state`: `runs`, how many of them are `alerts`, and the `alerting_gap` of those."""
        return self.database.rows(
            "SELECT pipeline, state, count() AS runs, countIf(alerting) AS alerts,"
            " sumIf(gap, alerting) AS alerting_gap, sum(found) AS records_found, sum(judged) AS records_judged"
            " FROM run_states GROUP BY pipeline, state"
        )

    def verdict_totals(self) -> list[Row]:
        """Standing verdicts by `procedure_id` and `status`: `verdicts`, and the answers of the `last_hour` and of the
        `week_before` it. Those two leave out rejudged runs, which are experiments, and answers that await a retry."""
        return self.database.rows(
            "WITH kind = 'answer' AND rejudges = '' AND held_until <= {now:Int64} AS live"
            " SELECT procedure_id, status, count() AS verdicts, countIf(live AND at > {hour:Int64}) AS last_hour,"
            " countIf(live AND at > {week:Int64} AND at <= {hour:Int64}) AS week_before"
            " FROM standing_verdicts GROUP BY procedure_id, status",
            now=self.clock(),
            hour=self.clock() - _HOUR,
            week=self.clock() - _HOUR - _WEEK,
        )

    def finding_totals(self) -> dict[str, int]:
        """For each code, how many verdicts have such a finding, superseded ones too."""
        rows = self.database.rows(
            "SELECT arrayJoin(arrayDistinct(arraySlice(codes, 1, findings))) AS code, count() AS n"
            " FROM verdicts FINAL WHERE findings > 0 GROUP BY code"
        )
        return {row["code"]: row["n"] for row in rows}

    def queue_length(self) -> int:
        chosen, given = selection(VerdictFilter(scope="queue"), self.clock())
        return int(self.database.value(f"SELECT count() FROM {chosen}", **given))

    def oldest_pending(self, since: int) -> int | None:
        """When the oldest record or response that has no verdict came, among the runs that are not over."""
        open_run = (
            "run_id NOT IN (SELECT name FROM run_states WHERE about = 'run' AND (is_final OR state = 'complete'))"
        )
        halves = f"SELECT at, run_id, record_id FROM %s WHERE at >= {{since:Int64}} AND {open_run}"
        oldest: int | None = self.database.value(
            f"SELECT minOrNull(at) FROM ({halves % 'records'} UNION ALL {halves % 'responses'})"
            " WHERE sipHash64(run_id, record_id) NOT IN"
            f" (SELECT sipHash64(run_id, record_id) FROM verdicts WHERE {open_run})",
            since=since,
        )
        return oldest

    def last_window_end(self) -> int | None:
        end: int | None = self.database.value(
            "SELECT maxOrNull(window_end) FROM reconciliations WHERE about = 'window'"
        )
        return end

    def unreconciled_since(self, time: int) -> bool:
        """Whether the reconciler has said nothing since `time`, although it has had something to report since before.

        That is a run that it has not reported, a run that is open, or a pipeline that promised another run.
        """
        return bool(
            self.database.value(
                "SELECT (SELECT max(at) FROM reconciliations) < {time:Int64} AND ("
                " (SELECT count() FROM runs WHERE at < {time:Int64} AND at > (SELECT max(at) FROM reconciliations)"
                "  AND run_id NOT IN (SELECT name FROM reconciliations WHERE about = 'run')) > 0"
                " OR (SELECT countIf(state IN ('in_flight', 'lagging') AND NOT is_final) FROM latest_revisions) > 0"
                " OR (SELECT count() FROM ("
                "  SELECT argMax(every_seconds, (at, offset)) AS every FROM runs GROUP BY pipeline HAVING every > 0"
                " )) > 0)",
                time=time,
            )
        )

    def passed_over_count(self) -> int:
        return int(self.database.value("SELECT count() FROM passed_over FINAL"))

    def passed_over(self) -> list[PassedOver]:
        """The latest 1,000."""
        rows = self.database.rows(
            "SELECT topic, partition, offset, at AS timestamp, reason FROM passed_over FINAL"
            " ORDER BY at DESC, topic, partition, offset LIMIT 1000"
        )
        return [PassedOver(position=Position(**row), reason=row["reason"]) for row in rows]
