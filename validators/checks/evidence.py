"""Enough distinct items are cited, and the severity is no higher than their reach supports."""

from collections.abc import Iterator

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context
from claimledger.validators.json_text import show
from claimledger.validators.record.items import identity
from claimledger.validators.record.lookup import covered
from claimledger.validators.record.places import Place


def check(context: Context) -> Iterator[Finding]:
    evidence = context.procedure.evidence
    if not evidence or not context.items:
        return
    cited: dict[object, Place] = {}
    for citation in context.citations:
        # A denial of the whole record rests on every item, and is evidence from none.
        for place in citation.places if citation.cites or citation.scope else ():
            if found := context.items.around(place):
                cited.setdefault(found[1], found[0])
    if len(cited) < evidence.floor:
        message = f"Correct claims cite {len(cited)} of {evidence.items}, and {evidence.floor} are needed."
        yield Finding(code="below_evidence_floor", message=message, field=evidence.items)

    reach, rests_on_hidden = len(cited), False
    if evidence.reach_by:
        owners = [place for item in cited.values() for place in covered(item, evidence.reach_by)]
        # Items whose owner is not known may all have the same one.
        reach = len({identity(place.value) for place in owners if place.value not in (None, "")}) or min(reach, 1)
        rests_on_hidden = any(place.hiding for place in owners)
    scale, claimed = context.procedure.severity, context.severity
    if claimed is not None and scale[claimed] > reach:
        supported = [level for level in sorted(scale, key=scale.__getitem__) if scale[level] <= reach]
        context.severity = supported[-1] if supported else None
        message = (
            f"The severity {show(claimed)} needs a reach of {scale[claimed]}, and the claims show {reach}. "
            f"It was lowered to {show(context.severity)}."
        )
        yield Finding(code="severity_clamped", message=message, cited=show(claimed), withheld=rests_on_hidden)
