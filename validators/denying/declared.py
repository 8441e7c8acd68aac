"""A denial that is declared with `absent`."""

from claimledger.validators.context import Citation, Context
from claimledger.validators.denying.by_name import weigh_by_name
from claimledger.validators.denying.fit import Fit
from claimledger.validators.denying.outcome import Outcome, weigh
from claimledger.validators.denying.subjects import subject_named, weigh_subject
from claimledger.validators.english.denials import Denial
from claimledger.validators.english.names import name_of
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Fields
from claimledger.validators.record.hidden import Hiding, holds_hidden
from claimledger.validators.record.lookup import Lookup, covered
from claimledger.validators.record.places import Place


def weigh_declared(citation: Citation, context: Context) -> Outcome:
    """A subject, else a field by its path, else a field by its words. A denial that holds becomes a fact."""
    start = citation.scope or context.view.root
    key = ("absent", citation.absent, start.trail)
    if key not in context.memo:
        context.memo[key] = _weigh(citation.absent, start, context)
    outcome: Outcome = context.memo[key]
    if not outcome.code and not citation.cites:
        shown = [place for place in outcome.places if not place.hiding and not holds_hidden(place.value)]
        citation.places = shown
        if len(shown) == len(outcome.places) == 1 and not outcome.reason:
            citation.path, citation.recorded = clip(shown[0].path), show(shown[0].value)
            citation.fact = f"{citation.path} = {citation.recorded}"
        else:
            paths = ", ".join(list(dict.fromkeys(place.safe_path for place in outcome.places))[:10])
            within = f" of {start.path}" if start.path and outcome.reason else ""
            citation.fact = clip(f"The record has {outcome.reason or f'nothing in {paths}'}{within}")
    return outcome


def _weigh(absent: str, start: Place, context: Context) -> Outcome:
    subjects, lexicon = context.procedure.subjects, context.lexicon
    name = name_of(absent, lexicon)
    if subject := absent if absent in subjects else subject_named(name.concepts, context):
        return weigh_subject(subject, start, context)

    lookup = context.lookup if start is context.view.root else Lookup(start)
    places = covered(start, absent) or lookup.find(absent)
    if places:
        # A field that a subject is extracted into is no easier to deny than the subject.
        trails = {place.trail for place in places}
        for subject, declared in subjects.items():
            if declared.raw and any(
                place.trail in trails for path in declared.fields for place in covered(context.view.root, path)
            ):
                return weigh_subject(subject, start, context)
        outcome = weigh(places)
        if outcome.code or all(place.hiding is not Hiding.WITHHELD for place in places) or covered(start, absent):
            return outcome
    thing = [word for word in name.words if word.kind != "filler"]
    denial = Denial(thing, thing, [], {word.concept for word in thing}, absolute=True, of_record=False)
    fields = context.fields if start is context.view.root else Fields(start, lexicon)
    fit = Fit(denial, lexicon)
    found = weigh_by_name(fit, fields, set(), declared=True) or weigh_by_name(fit.broader(), fields, set(), True)
    return found or Outcome("denial_unsupported", "it is neither a subject of the procedure nor a field of the record")
