"""One verdict, and its review."""

import uuid
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import Form, HTTPException, Query, Request, Response

from claimledger.ledger import Ledger
from claimledger.ledger.results import VerdictDetail
from claimledger.ops.auth.access import Reviewer, Viewer
from claimledger.ops.console.rendering import redirect, render
from claimledger.ops.console.routing import page_router
from claimledger.ops.console.selection import Selection
from claimledger.ops.console.sent import JustSent, Sent
from claimledger.ops.console.wording import MAX_NOTE_LENGTH
from claimledger.ops.server.reading import TheLedger
from claimledger.schemas.inputs import Review
from claimledger.schemas.verdict import REQUIRES_INVESTIGATION
from claimledger.streams import clock
from claimledger.validators import Procedure

router = page_router()


@router.get("/verdict")
def show(
    request: Request, person: Viewer, ledger: TheLedger, just_sent: JustSent, selection: Annotated[Selection, Query()]
) -> Response:
    detail = _detail(ledger, selection)
    sent = just_sent.latest(person.name, selection.id)
    landed = sent and any(each.review_id == sent.review.review_id for each in detail.review_history)
    return render(
        request,
        "verdict.html",
        selection=selection,
        detail=detail,
        event=detail.event,
        allowed=_allowed(detail),
        agreeable=_agreeable(detail),
        is_author=person.name.casefold() in _authors(detail.procedure_text),
        on_its_way=None if landed else sent,
        done=just_sent.latest(person.name, selection.done),
        now=clock.now(),
    )


@router.post("/verdict")
def review(
    person: Reviewer,
    ledger: TheLedger,
    just_sent: JustSent,
    selection: Annotated[Selection, Query()],
    verdict: Annotated[int | None, Form(ge=0)] = None,
    flag: Annotated[Literal["right", "wrong", ""], Form()] = "",
    note: Annotated[str, Form()] = "",
) -> Response:
    """`verdict` counts from 0 among the allowed ones. Choosing the model's is agreeing with it."""
    detail = _detail(ledger, selection)
    if verdict is None or verdict >= len(_allowed(detail)):
        raise HTTPException(400, "Choose one of the procedure's verdicts.")
    note = note.replace("\r\n", "\n").strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise HTTPException(400, f"A note may have {MAX_NOTE_LENGTH:,} characters at most.")
    chosen = _allowed(detail)[verdict]
    agrees = chosen == _agreeable(detail)
    event = Review(
        verdict_id=detail.event.verdict_id,
        reviewer=person.name,
        decision="agree" if agrees else "override",
        verdict=None if agrees else chosen,
        note=note or None,
        flag_correct=flag == "right" if flag and detail.event.findings else None,
        review_id=uuid.uuid4().hex,
        verdict_position=detail.position,
    )
    ledger.send(event)
    just_sent.add(Sent(event, detail.event.record_id, chosen))
    return redirect(selection.link("/queue/next", id=selection.id, done=selection.id))


def _detail(ledger: Ledger, selection: Selection) -> VerdictDetail:
    if selection.id and (detail := ledger.verdict(selection.id)):
        return detail
    raise HTTPException(404, "The ledger has no such verdict. A new one takes a moment to appear.")


@lru_cache(maxsize=64)
def _authors(procedure_text: str | None) -> frozenset[str]:
    """Shown before a review is sent, so that an author who is signed in under another name can notice."""
    authors = Procedure.parse(procedure_text).authors if procedure_text else ()
    return frozenset(author.strip().casefold() for author in authors)


def _allowed(detail: VerdictDetail) -> list[str]:
    return list(dict.fromkeys([*detail.allowed_verdicts, REQUIRES_INVESTIGATION]))


def _agreeable(detail: VerdictDetail) -> str | None:
    """The model's verdict in the procedure's spelling. None when it gave none that the procedure allows."""
    said = (detail.event.model_verdict or "").strip().casefold()
    return next((each for each in _allowed(detail) if each.casefold() == said), None)
