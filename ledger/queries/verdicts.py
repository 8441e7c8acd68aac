"""Lists of verdicts: the queue, samples, exports, and flags in groups."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from claimledger.ledger.database import Row
from claimledger.ledger.filters import MAX_PAGE, VerdictFilter
from claimledger.ledger.queries.base import Queries
from claimledger.ledger.queries.selection import ROW_COLUMNS, selection, verdict_row
from claimledger.ledger.results import Choices, FlagGroup, Page, StoredVerdict, VerdictRow
from claimledger.schemas.outputs import ReviewOutcome, VerdictEvent
from claimledger.schemas.position import Position

_PLACES: Final = {"newest": "-at", "oldest": "at", "sample": "toInt64(cityHash64(verdict_id))"}
"""For each order, a number that rises along it. The id breaks ties."""

_IDS_AT_ONCE: Final = 50_000
_MOST_CHOICES: Final = 1000
_POSITION: Final = "verdict_id, status, at, partition, offset"
_BY_ID: Final = "verdict_id IN {ids:Array(String)}"


class VerdictQueries(Queries):
    def verdicts(self, wanted: VerdictFilter | None = None) -> Page[VerdictRow]:
        """One page. `total` counts what follows `after`, if that is given."""
        wanted = wanted or VerdictFilter()
        ids, total = self._ids(wanted, wanted.limit, wanted.offset)
        return Page(items=self.rows_of(ids), total=total)

    def each_row(self, wanted: VerdictFilter) -> Iterator[VerdictRow]:
        """All pages."""
        for ids in self._all_ids(wanted):
            yield from self.rows_of(ids)

    def each_verdict(self, wanted: VerdictFilter) -> Iterator[StoredVerdict]:
        """All pages, with whole verdicts."""
        for ids in self._all_ids(wanted):
            yield from self.stored(ids)

    def whole_verdicts(self, wanted: VerdictFilter) -> Page[StoredVerdict]:
        """As `verdicts`, with whole verdicts."""
        ids, total = self._ids(wanted, wanted.limit, wanted.offset)
        return Page(items=self.stored(ids), total=total)

    def _ids(self, wanted: VerdictFilter, limit: int, offset: int = 0) -> tuple[list[str], int]:
        """Choosing reads only narrow columns; the wide ones are read for the chosen alone."""
        chosen, given = selection(wanted, self.clock())
        place = _PLACES[wanted.order]
        if wanted.after is not None:
            given["place"] = self.database.value(
                f"SELECT {place} FROM verdicts WHERE verdict_id = {{after:String}} ORDER BY at LIMIT 1", **given
            )
            if given["place"] is not None:
                chosen += f" AND ({place}, verdict_id) > ({{place:Int64}}, {{after:String}})"
        rows = self.database.rows(
            f"SELECT verdict_id, count() OVER () AS total FROM {chosen}"
            f" ORDER BY {place}, verdict_id LIMIT {{limit:UInt64}} OFFSET {{offset:UInt64}}",
            **given | {"limit": limit, "offset": offset},
        )
        if not rows:
            return [], self._ids(wanted, 1)[1] if offset else 0
        return [row["verdict_id"] for row in rows], rows[0]["total"]

    def _all_ids(self, wanted: VerdictFilter) -> Iterator[list[str]]:
        while True:
            ids, total = self._ids(wanted, _IDS_AT_ONCE)
            for start in range(0, len(ids), MAX_PAGE):
                yield ids[start : start + MAX_PAGE]
            if len(ids) == total:
                return
            wanted = wanted.model_copy(update={"after": ids[-1]})

    def rows_of(self, ids: Sequence[str]) -> list[VerdictRow]:
        """In that order, less those that the ledger lacks."""
        return [verdict_row(row) for row in self._by_id(ROW_COLUMNS, ids)]

    def position_of(self, verdict_id: str) -> Position | None:
        """Where it was first published."""
        return next(map(_position, self._by_id(_POSITION, [verdict_id])), None)

    def _by_id(self, columns: str, ids: Sequence[str]) -> list[Row]:
        if not ids:
            return []
        rows = self.database.rows(f"SELECT {columns} FROM verdicts WHERE {_BY_ID} ORDER BY precedence", ids=list(ids))
        first_published = {row["verdict_id"]: row for row in rows}
        return [first_published[each] for each in ids if each in first_published]

    def stored(self, ids: Sequence[str]) -> list[StoredVerdict]:
        """As `rows_of`, with whole verdicts."""
        if not (rows := self._by_id(f"{_POSITION}, event_position, event", ids)):
            return []
        successors = self.database.rows(
            "SELECT verdict_id, argMax(successor, (by_rank, successor)) AS latest FROM ("
            " SELECT verdict_id, successor, true AS by_rank FROM outranked"
            " UNION ALL SELECT verdict_id, successor, false FROM named_superseded"
            f") WHERE {_BY_ID} GROUP BY verdict_id",
            ids=list(ids),
        )
        resends = self.database.rows(
            "SELECT replaces, argMin(concat(topic, ':', partition, ':', offset), (at, offset)) AS first FROM resends"
            " WHERE replaces IN {places:Array(String)} GROUP BY replaces",
            places=sorted({row["event_position"] for row in rows}),
        )
        superseded_by = {row["verdict_id"]: row["latest"] for row in successors}
        resent_at = {row["replaces"]: row["first"] for row in resends}
        reviews = self._standing_reviews(ids)
        found = []
        for row in rows:
            event = VerdictEvent.model_validate_json(row["event"])
            stored = StoredVerdict(
                event=event,
                position=_position(row),
                superseded_by=superseded_by.get(event.verdict_id),
                resent_at=resent_at.get(row["event_position"]),
                reviews=reviews[event.verdict_id],
            )
            found.append(stored)
        return found

    def _standing_reviews(self, ids: Sequence[str]) -> dict[str, list[ReviewOutcome]]:
        reviews = defaultdict(list)
        for row in self.database.rows(
            f"SELECT verdict_id, event FROM standing_reviews WHERE {_BY_ID} ORDER BY reviewed_at, review_offset",
            ids=list(ids),
        ):
            reviews[row["verdict_id"]].append(ReviewOutcome.model_validate_json(row["event"]))
        return reviews

    def flags(self, wanted: VerdictFilter | None = None) -> list[FlagGroup]:
        """Findings and notes by cause and field, the commonest first. `limit` and `offset` page the groups."""
        chosen, given = selection(wanted or VerdictFilter(), self.clock())
        rows = self.database.rows(
            "SELECT if(flag.1, 'finding', 'note') AS level, flag.2 AS code, nullIf(flag.3, '') AS field,"
            " count() AS verdicts, argMax(verdict_id, (at, verdict_id)) AS example_id FROM ("
            "  SELECT verdict_id, at, arrayDistinct("
            "   arrayMap((number, code, field) -> (number <= findings, code, field),"
            "    arrayEnumerate(codes), codes, fields)"
            f"  ) AS flags FROM {chosen} AND notEmpty(codes)"
            ") ARRAY JOIN flags AS flag WHERE code != 'responsive_score'"  # a measurement that every answer gets
            " GROUP BY flag ORDER BY verdicts DESC, flag LIMIT {limit:UInt64} OFFSET {offset:UInt64}",
            **given,
        )
        return [FlagGroup(**row) for row in rows]

    def choices(self) -> Choices:
        """The commonest 1,000 of each, in alphabetical order."""

        def commonest(expression: str) -> list[str]:
            values = self.database.column(
                f"SELECT {expression} AS choice FROM verdicts WHERE choice != ''"
                " GROUP BY choice ORDER BY count() DESC, choice LIMIT {most:UInt64}",
                most=_MOST_CHOICES,
            )
            return sorted(values)

        return Choices(
            procedures=commonest("procedure_id"), sites=commonest("site"), codes=commonest("arrayJoin(codes)")
        )


def _position(row: Row) -> Position:
    topic = "verified" if row["status"] == "verified" else "requires-investigation"
    return Position(topic=topic, partition=row["partition"], offset=row["offset"], timestamp=row["at"])
