"""The queue, and the other lists of verdicts."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Final

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse

from claimledger.ledger.filters import MAX_PAGE
from claimledger.ledger.results import VerdictRow
from claimledger.ops.auth.access import Viewer
from claimledger.ops.console.formats import moment
from claimledger.ops.console.rendering import redirect, render
from claimledger.ops.console.routing import page_router
from claimledger.ops.console.selection import Selection
from claimledger.ops.console.sent import JustSent, SentReviews
from claimledger.ops.console.spreadsheet import csv_chunks
from claimledger.ops.server.reading import TheLedger

router = page_router()

Selected = Annotated[Selection, Query()]

_COLUMNS: Final = tuple(VerdictRow.model_fields)


@router.get("/queue")
def queue(request: Request, person: Viewer, ledger: TheLedger, just_sent: JustSent, selection: Selected) -> Response:
    page = ledger.verdicts(selection.filter(**selection.paging))
    leaving = _leaving(just_sent, selection)
    rows = [row for row in page.items if row.verdict_id not in leaving]
    return render(
        request,
        "queue.html",
        selection=selection,
        rows=rows,
        total=page.total - (len(page.items) - len(rows)),
        choices=ledger.choices(),
        done=just_sent.latest(person.name, selection.done),
    )


@router.get("/queue/next")
def following(_: Viewer, ledger: TheLedger, just_sent: JustSent, selection: Selected) -> Response:
    """The verdict after `id`, or the first; at the end, the list. It does not wait for any review to land."""
    leaving = _leaving(just_sent, selection)
    page = ledger.verdicts(selection.filter(after=selection.id, limit=min(len(leaving) + 1, MAX_PAGE)))
    staying = [row.verdict_id for row in page.items if row.verdict_id not in leaving]
    if not staying:
        return redirect(selection.link("/queue", done=selection.done))
    left = page.total - (len(page.items) - len(staying))
    return redirect(selection.link("/verdict", id=staying[0], done=selection.done, left=left))


@router.get("/queue.csv")
def export(_: Viewer, ledger: TheLedger, selection: Selected) -> Response:
    """The whole selection, however long, in bounded memory."""
    rows: Iterator[VerdictRow] = iter(ledger.each_row(selection.filter()))
    first = list(islice(rows, 1))  # an outage should be an error page, not an empty file
    return StreamingResponse(
        csv_chunks(_COLUMNS, map(_cells, chain(first, rows))),
        media_type="text/csv",
        headers={"Content-Disposition": f'attachment; filename="claimledger-{selection.view}.csv"'},
    )


def _leaving(just_sent: SentReviews, selection: Selection) -> set[str]:
    """The verdicts that will leave this list once the ledger shows their reviews."""
    return just_sent.verdict_ids() if selection.empties_as_reviewed else set()


def _cells(row: VerdictRow) -> list[object]:
    cells = vars(row) | {"at": f"{moment(row.at):%Y-%m-%dT%H:%M:%SZ}", "codes": " ".join(row.codes)}
    return [cells[column] for column in _COLUMNS]
