"""Denials of a subject that the procedure declares."""

from claimledger.schemas.json_event import encodable
from claimledger.validators.context import Context
from claimledger.validators.denying.outcome import Outcome, weigh
from claimledger.validators.english.denials import Denial
from claimledger.validators.english.names import name_of
from claimledger.validators.json_text import show
from claimledger.validators.record.hidden import Hiding
from claimledger.validators.record.lookup import Lookup, covered
from claimledger.validators.record.paths import parse
from claimledger.validators.record.places import Place
from claimledger.validators.record.presence import Presence, presence
from claimledger.validators.settings import Raw, Subject


def subject_named(concepts: frozenset[str], context: Context) -> str | None:
    """The subject whose words make up the whole noun phrase."""
    lexicon = context.lexicon
    for name, subject in context.procedure.subjects.items():
        phrases = [name_of(words, lexicon).concepts for words in (name, *subject.words)]
        matched = [phrase for phrase in phrases if phrase and phrase <= concepts]
        if (
            matched
            and concepts.difference(*matched) <= lexicon.groups.wrapper | lexicon.groups.trace | lexicon.groups.light
        ):
            return name
    return None


def subject_of(denial: Denial, context: Context) -> str | None:
    """The denial "no vendor was named" is about vendors, but "no vendor was blocked" is about blocking."""
    if not context.procedure.subjects:
        return None
    general = context.lexicon.groups.general
    thing = frozenset(word.concept for word in denial.thing)
    said = frozenset(word.concept for word in denial.predicate)
    if found := subject_named(thing | said, context) or subject_named(thing | (said - general), context):
        return found
    # For an extraction, any verb of saying will do: "no vendor was recommended".
    found = subject_named(thing, context)
    return found if found and (said - general) <= context.lexicon.groups.saying else None


def weigh_subject(name: str, start: Place, context: Context, of_record: bool = False) -> Outcome:
    key = ("subject", name, start.trail, of_record)
    if key not in context.memo:
        context.memo[key] = _weigh(context.procedure.subjects[name], name, start, context, of_record)
    return context.memo[key]  # type: ignore[no-any-return]


def _weigh(subject: Subject, name: str, start: Place, context: Context, of_record: bool) -> Outcome:
    fields = subject.fields or (() if subject.raw else (name,))
    places = [place for path in fields for place in _find(path, start, context)]
    outcome = weigh(places, of_record)
    raw = subject.raw
    sources = [leaf for place in _find(raw.field, start, context) for leaf in place.leaves()] if raw else []
    if raw and (betrayed := _search(raw, sources)):
        if outcome.code == "denial_contradicted":
            return Outcome(outcome.code, f"{outcome.reason}, and {betrayed.reason}", outcome.places + betrayed.places)
        return betrayed
    if outcome.code:
        return outcome
    if fields and not places and not of_record and not any(_has_list(path, start) for path in fields):
        return Outcome("denial_unsupported", f"the record has no {', '.join(fields)}, so nothing was looked for")
    if raw and not any(
        type(leaf.value) is str and presence(leaf.value) is not Presence.UNKNOWN and leaf.value.strip()
        for leaf in sources
    ):
        return Outcome("denial_unsupported", f"there is no text in {raw.field} to check it against", sources)
    if not raw and context.procedure.denials == "strict":
        return Outcome("denial_unsupported", f"the subject {name} has no `raw` text to check it against", places)
    outcome.places = places or sources
    outcome.reason = f"nothing in {', '.join([*fields, *([raw.field] if raw else [])])}"
    return outcome


def _find(path: str, start: Place, context: Context) -> list[Place]:
    """Within one evidence item, a path may be written from the item or from the record's root."""
    if found := covered(start, path):
        return found
    inside = [place for place in covered(context.view.root, path) if place.trail[: len(start.trail)] == start.trail]
    return inside or [place for place in Lookup(start).find(path) if place.hiding is not Hiding.WITHHELD]


def _has_list(path: str, start: Place) -> bool:
    """`names[*].vendor` is an empty extraction when `names` is there and no member has a vendor."""
    steps = parse(path)
    return len(steps) > 1 and any(
        type(place.opened().value) is list
        for length in range(1, len(steps))
        for place in covered(start, "".join(f"[{show(step)}]" for step in steps[:length]))
    )


def _search(raw: Raw, sources: list[Place]) -> Outcome | None:
    found: list[str] = []
    places = []
    for place in sources:
        if type(place.value) is not str:
            continue
        text = encodable(place.value)
        for match in filter(None, (pattern.search(text) for pattern in raw.compiled)):
            places.append(place)
            secret = place.hiding > Hiding.CUT
            shown = "a withheld match" if secret else show(text[match.start() : match.end() + 60], 200)
            found.append(f"{place.safe_path[:200]} holds {shown}")
    return Outcome("denial_contradicted", "; ".join(list(dict.fromkeys(found))[:5]), places) if found else None
