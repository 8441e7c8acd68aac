"""Procedures: their versions, how each has fared, and what changed between two."""

from itertools import groupby
from typing import Annotated

from fastapi import HTTPException, Query, Request, Response

from claimledger.ledger.filters import MAX_PAGE, MoveFilter, Text, VerdictFilter
from claimledger.ledger.results import ProcedureVersion
from claimledger.ops.auth.access import Viewer
from claimledger.ops.console.diff import hunks
from claimledger.ops.console.rendering import render
from claimledger.ops.console.routing import page_router
from claimledger.ops.console.selection import Address
from claimledger.ops.server.reading import TheLedger

router = page_router()


class Pair(Address):
    """Two versions of `procedure` or, without it, two runs."""

    procedure: Text | None = None
    old: Text
    new: Text


@router.get("/procedures")
def procedures(request: Request, _: Viewer, ledger: TheLedger) -> Response:
    versions = sorted(ledger.procedures(), key=lambda each: each.procedure_id)
    by_id = {name: list(group) for name, group in groupby(versions, lambda each: each.procedure_id)}
    return render(request, "procedures.html", procedures=by_id)


@router.get("/procedure")
def procedure(request: Request, _: Viewer, ledger: TheLedger, id: Text, version: Text = "") -> Response:
    """Without `version`: the one in force, or else the latest."""
    versions = ledger.procedures(id)
    if versions and not version:
        version = next((each for each in versions if each.in_force), versions[-1]).version
    shown = _among(versions, version)
    place = versions.index(shown)
    return render(
        request,
        "procedure.html",
        versions=versions,
        shown=shown,
        earlier=versions[place - 1] if place else None,
        precision=[each for each in ledger.precision(id) if each.version == version],
        flags=ledger.flags(VerdictFilter(scope="all", procedure_id=id, version=version, limit=MAX_PAGE)),
    )


@router.get("/compare")
def compare(request: Request, _: Viewer, ledger: TheLedger, pair: Annotated[Pair, Query()]) -> Response:
    if pair.procedure is None:
        moves = ledger.moves(MoveFilter(old_run=pair.old, new_run=pair.new, **pair.paging))
        return render(request, "compare.html", pair=pair, moves=moves)
    versions = ledger.procedures(pair.procedure)
    old, new = _among(versions, pair.old), _among(versions, pair.new)
    moved = MoveFilter(procedure_id=pair.procedure, old_version=pair.old, new_version=pair.new, **pair.paging)
    return render(
        request,
        "compare.html",
        pair=pair,
        moves=ledger.moves(moved),
        versions=versions,
        compared=[old, new],
        hunks=hunks(old.text, new.text),
    )


def _among(versions: list[ProcedureVersion], version: str) -> ProcedureVersion:
    for each in versions:
        if each.version == version:
            return each
    raise HTTPException(404, "No such procedure or version is published.")
