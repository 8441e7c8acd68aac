"""Each citation equals the record. This is the proof; a message here never depends on a hidden value."""

import difflib
from collections.abc import Iterator
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators.context import Citation, Context
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.hidden import visible
from claimledger.validators.record.lookup import Lookup
from claimledger.validators.record.matching import Candidates
from claimledger.validators.record.paths import is_within, parse
from claimledger.validators.record.places import Place
from claimledger.validators.record.quotes import excerpt

_MAX_SUGGESTIONS: Final = 20
_MAX_COMPARED: Final = 2000


def check(context: Context) -> Iterator[Finding]:
    known: dict[object, Candidates] = {}
    unknown = 0
    for citation in context.citations:
        items: list[Place] = []
        if context.items and citation.item not in (None, "") and citation.form != "malformed":
            items = context.items.named(citation.item)
            if not items:
                yield from _unknown_item(context, citation)
                continue
            citation.scope = items[0]
        if not citation.cites:
            continue
        places = _find_in(items, citation.field, context) if items else context.lookup.find(citation.field)
        if not places:
            unknown += 1
            hint = _suggestion(context, citation) if unknown <= _MAX_SUGGESTIONS else ""
            where = f"Item {show(citation.item, 80)}" if items else "The record"
            yield citation.finding("unknown_field", f"{where} has no field {show(citation.field, 200)}.{hint}")
            continue
        if len(places) > 1 or not _proves_plainly(citation, places[0]):
            key = (citation.field, items[0].trail if items else None)
            if key not in known:
                known[key] = Candidates(places, context.view.hides)
            yield from _compare(citation, known[key])
        if citation.places and citation.places[0].value is None:
            yield citation.finding("null_field", f"{citation.path} is null: the record does not say.")


def _find_in(items: list[Place], field: str, context: Context) -> list[Place]:
    """A path from the record's root is as good, so long as it leads into the item."""
    inside = [place for item in items for place in Lookup(item).find(field)]
    return inside or [
        place for place in context.lookup.find(field) if any(is_within(place.trail, item.trail) for item in items)
    ]


def _proves_plainly(citation: Citation, place: Place) -> bool:
    """The common case, quickly: a scalar copied exactly, or a quote of a text."""
    value = place.value
    if place.hiding or type(value) is list or type(value) is dict:
        return False
    if not citation.quote:
        if type(value) is type(citation.value) and value == citation.value:
            _prove(citation, [place])
            citation.is_copy = type(value) is not float
    elif not citation.has_value and type(value) is str and (found := excerpt(citation.quote, value)):
        _prove(citation, [place], found)
    return bool(citation.places)


def _prove(citation: Citation, places: list[Place], quoted: str | None = None) -> None:
    citation.places = places
    if len(places) == 1:
        citation.path, citation.recorded = clip(places[0].path), show(places[0].value)
    else:
        citation.path, citation.recorded = _joint_path(places), show([place.value for place in places])
    citation.fact = f"{citation.path} contains {show(quoted)}" if quoted else f"{citation.path} = {citation.recorded}"


def _joint_path(places: list[Place]) -> str:
    """One path for places that differ in their indexes: `a[*].b`."""
    pieces = zip(*(place.path.split("[") for place in places), strict=False)
    return clip("[".join(same[0] if len(set(same)) == 1 else "*]" + same[0].partition("]")[2] for same in pieces))


def _compare(citation: Citation, candidates: Candidates) -> Iterator[Finding]:
    field = show(citation.field, 200)
    if rivals := candidates.rivals:
        paths = ", ".join(clip(place.path, 200) for place in rivals[:5])
        yield citation.finding(
            "ambiguous_field", f"{field} fits fields that differ: {paths}. Cite one by its full path."
        )
        return
    if candidates.places:
        holding = candidates.holding(citation.value) if citation.has_value else None
        quoting = candidates.quoting(citation.quote) if citation.quote else None
        if holding != [] and (quoting or not citation.quote):
            if holding:
                _prove(citation, holding)
            elif quoting:
                _prove(citation, [quoting[0]], quoting[1] if type(quoting[0].value) is str else None)
            return
        if not candidates.incomplete or _shows_otherwise(citation, candidates):
            yield _mismatch(citation, candidates, of_value=holding == [])
    if candidates.incomplete:
        message = f"{field} was not shown{' in full' if candidates.places else ''}. Cite only what was shown."
        yield citation.finding("withheld_field", message, withheld=True)


def _shows_otherwise(citation: Citation, candidates: Candidates) -> bool:
    """Whether the shown part of a field is worth setting against the claim."""
    is_scalar = type(citation.value) not in (list, dict)
    return is_scalar and any(visible(place.value) not in ([], {}) for place in candidates.places)


def _mismatch(citation: Citation, candidates: Candidates, of_value: bool) -> Finding:
    places = candidates.places[:50]
    values = [visible(place.value) for place in places]
    held = values[0] if len(places) == 1 else values
    citation.path = clip(places[0].path) if len(places) == 1 else _joint_path(places)
    citation.recorded = show(held)
    subject = f"What is shown of {citation.path}" if candidates.incomplete else citation.path
    if of_value:
        hint = ""
        if type(held) is str and type(citation.value) is str and excerpt(citation.value, held):
            hint = ' To cite part of a text, use "quote".'
        return citation.finding(
            "value_mismatch", f"{subject} is {show(held, 300)}, not {show(citation.value, 300)}.{hint}"
        )
    message = f"{subject} does not hold {show(citation.quote, 300)} as whole words. It is {show(held, 300)}."
    return citation.finding("value_mismatch", message)


def _unknown_item(context: Context, citation: Citation) -> Iterator[Finding]:
    assert context.items
    item = show(citation.item, 80)
    message = f"No item {item} was shown. The ids include {show(context.items.ids[:10], 300)}."
    yield citation.finding("unknown_evidence", message)
    if context.items.hides_ids:
        message = f"Item {item} may be among those that were not shown. Cite only what was shown."
        yield citation.finding("withheld_field", message, withheld=True)


def _suggestion(context: Context, citation: Citation) -> str:
    """The nearest shown path: one that ends in the same name, else the most alike."""
    paths = [path for path in context.shown if not citation.scope or path.startswith(citation.scope.path)]
    wanted = citation.field.lower()[-200:]
    name = (parse(wanted) or ("",))[-1]
    grams = {wanted[at : at + 3] for at in range(len(wanted))}
    likely = sorted(paths[:_MAX_COMPARED], key=lambda path: -sum(gram in path[-200:].lower() for gram in grams))[:8]

    def likeness(path: str) -> float:
        lowered = path.lower()[-200:]
        whole = difflib.SequenceMatcher(None, wanted, lowered).ratio()
        return whole + difflib.SequenceMatcher(None, name, lowered.rpartition(".")[2]).ratio()

    return f" The nearest is {clip(max(likely, key=likeness), 200)}." if likely else ""
