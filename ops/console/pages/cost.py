"""Tokens and cost per assessment."""

from typing import Literal

from fastapi import Request, Response

from claimledger.ops.auth.access import Viewer
from claimledger.ops.console.chart import SPANS
from claimledger.ops.console.rendering import render
from claimledger.ops.console.routing import page_router
from claimledger.ops.server.reading import TheLedger
from claimledger.streams import clock

router = page_router()


@router.get("/cost")
def cost(
    request: Request, _: Viewer, ledger: TheLedger, span: Literal["day", "week", "month", "all"] = "all"
) -> Response:
    costs = ledger.costs(since=None if span == "all" else clock.now() - SPANS[span].length)
    priced = [each.cost for each in costs if each.cost is not None]
    return render(
        request,
        "cost.html",
        span=span,
        costs=costs,
        total=sum(priced) if priced else None,
        unpriced=sorted({each.model for each in costs if each.model and each.cost is None and each.input_tokens}),
    )
