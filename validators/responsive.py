"""The cited evidence answers the record's question, and not a neighbouring one."""

import re
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding, Verdict
from claimledger.validators.context import Context
from claimledger.validators.json_text import clip, dump
from claimledger.validators.question import coverage
from claimledger.validators.record.lookup import covered
from claimledger.validators.record.paths import is_within
from claimledger.validators.record.places import Place

_SCORE: Final = "responsive_score"
_INDEX: Final = re.compile(r"\[\d+\]")


def check(context: Context) -> Iterator[Finding]:
    settings = context.procedure.responsive
    if settings is None or not context.grounded:
        return
    places = covered(context.view.root, settings.question) or context.lookup.find(settings.question)
    asked = [leaf for place in places for leaf in place.leaves() if type(leaf.value) is str and leaf.value.strip()]
    if not asked:
        return
    hidden = any(leaf.hiding for leaf in asked)
    found = coverage("\n".join(leaf.value for leaf in asked), *_evidence(context, places))
    yield Finding(
        code=_SCORE,
        message=f"The evidence scores {found.score:.2f} for covering the question.",
        field=settings.question,
        recorded=dump(found.score),
        withheld=hidden,
    )
    if found.score < settings.threshold:
        lacking = "" if hidden else f" It does not mention: {clip(', '.join(found.missing), 300)}."
        yield Finding(
            code="unresponsive",
            message=f"The cited evidence scores {found.score:.2f} for covering the question, and"
            f" {settings.threshold:.2f} is needed.{lacking} Cite what answers this very question.",
            field=settings.question,
            recorded=dump(found.score),
            withheld=hidden,
        )


def recorded_score(verdict: Verdict) -> float | None:
    """The score in a verdict's notes, if the check ran."""
    return next((float(note.recorded) for note in verdict.notes if note.code == _SCORE and note.recorded), None)


def _evidence(context: Context, question: list[Place]) -> tuple[list[str], list[str]]:
    """The cited texts and their paths. The question itself is no evidence, and nor are the model's sentences."""
    texts: dict[str, None] = {}
    paths: dict[str, None] = {}
    for citation in context.grounded:
        for place in citation.places:
            for leaf in [place] if citation.quote else place.leaves():
                if leaf.hiding or any(is_within(leaf.trail, each.trail) for each in question):
                    continue
                texts[citation.quote or (leaf.value if type(leaf.value) is str else dump(leaf.value))] = None
                paths[_INDEX.sub("", leaf.path)] = None
    return list(texts), list(paths)
