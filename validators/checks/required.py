"""A verdict cites each field that the procedure `requires` for it."""

from collections.abc import Iterator

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Context
from claimledger.validators.json_text import show
from claimledger.validators.record.lookup import covered


def check(context: Context) -> Iterator[Finding]:
    procedure = context.procedure
    for verdict, paths in procedure.requires.items():
        if procedure.spelling(verdict) != context.verdict:
            continue
        cited = {place.trail for citation in context.citations for place in citation.places}
        above_cited = {trail[:length] for trail in cited for length in range(1, len(trail) + 1)}
        # Only a whole value proves what lies beneath it; a quote of a string that holds JSON does not.
        whole = {place.trail for citation in context.citations if not citation.quote for place in citation.places}
        for path in paths:
            wanted = [place.trail for place in covered(context.view.root, path) or context.lookup.find(path)]
            if not any(
                trail in above_cited or any(trail[:length] in whole for length in range(1, len(trail)))
                for trail in wanted
            ):
                message = f"The verdict {show(context.verdict)} needs a correct citation of {path}."
                yield Finding(code="missing_required_evidence", message=message, field=path)
