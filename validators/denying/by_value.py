"""Denials that what a field holds contradicts: "no shadow copies were deleted", when a description says they were."""

import re
from collections.abc import Set
from typing import Final

from claimledger.validators.denying.fit import Fit
from claimledger.validators.denying.outcome import Outcome, contradicted
from claimledger.validators.english.groups import Groups
from claimledger.validators.english.names import Name
from claimledger.validators.record.fields import Field, Fields
from claimledger.validators.record.places import Place
from claimledger.validators.record.presence import Presence, presence

_PASSAGE_END: Final = re.compile(r"[.;!?]\s|[\n,]")
_DOUBT: Final = re.compile(
    r"(?i)\b(?:no|not|never|without|if|may|might|could|can|should"
    r"|whether|possible|potential|suspected|false|null|missing|absent|\w+n't)\b"
)
_THWARTED: Final = frozenset({"attempt", "try", "block", "fail", "deny", "prevent"})
_CLASSES: Final = frozenset({"category", "tactic", "technique", "classification", "threat"})
_MAX_FIELDS: Final = 500
_MAX_PASSAGES: Final = 50


def weigh_by_value(fit: Fit, fields: Fields) -> Outcome | None:
    """Every telling word of the denial is in one short passage of the record, or in the name of its field."""
    denial, groups = fit.denial, fit.lexicon.groups
    said = [word for word in denial.thing + denial.predicate if word.kind != "quotation"]
    if any(word.text == "no longer" for word in denial.words):
        return None
    if (denial.of_record and (not denial.absolute or denial.predicate)) or any(word.negative for word in said):
        return None
    needed = {word.concept for word in said} - groups.general - groups.trace - groups.vague
    if not needed or len(needed) > 4 or not (denial.absolute or denial.thing or len(denial.predicate) > 1):
        return None
    if denial.of_record and (len(needed) == 1 or denial.words[0].text != "no"):
        return None
    spellings: set[str] = set()
    for word in {word.concept: word for word in said if word.concept in needed}.values():
        held = [text for text in fit.lexicon.spellings(word) if text in fields.lowered]
        if not held and word.concept not in fields.concepts:
            return None
        spellings.update(held)
    if not spellings:
        return None
    found = [
        field
        for field in fields.all[:_MAX_FIELDS]
        for text in (field.value[:_MAX_PASSAGES] if type(field.value) is list else [field.value])
        if type(text) is str and _affirms(text, field, needed, spellings, fit)
    ]
    places = [place for field in found if not _is_key(place := field.place(fields.start))]
    return contradicted(places) if places else None


def _affirms(text: str, field: Field, needed: Set[str], spellings: Set[str], fit: Fit) -> bool:
    lowered, groups = text[:5000].lower(), fit.lexicon.groups
    if not any(spelling in lowered for spelling in spellings) or presence(text) is not Presence.SOMETHING:
        return False
    if text.startswith(("{", "http")) or "@" in text or not field.key.concepts.isdisjoint(groups.advising):
        return False
    if field.key.name.negative or not field.key.name.concepts.isdisjoint(groups.limit | groups.off):
        return False
    for passage in _PASSAGE_END.split(text[:5000])[:_MAX_PASSAGES]:
        if not any(spelling in passage.lower() for spelling in spellings) or _DOUBT.search(passage):
            continue
        name = Name(passage, fit.lexicon)
        if name.negative or needed.isdisjoint(name.concepts) or "anti" in name.concepts:
            continue
        if fit.denial.predicate and (name.concepts - fit.denial.clause) & _THWARTED:
            continue  # what was tried may not have happened
        if len(needed) > 1 and _are_close(name, needed - field.key.concepts):
            return True
        if len(needed) == 1 and _is_the_thing(name, needed, field, groups):
            # An alert's category is a suspicion, and no proof that the thing happened.
            return not fit.denial.predicate or field.key.name.concepts.isdisjoint(_CLASSES)
    return False


def _are_close(name: Name, needed: Set[str]) -> bool:
    concepts = [word.concept for word in name.words]
    return any(needed <= set(concepts[at : at + len(needed) + 3]) for at in range(len(concepts)))


def _is_the_thing(name: Name, needed: Set[str], field: Field, groups: Groups) -> bool:
    """One word is enough when it is all that the field says."""
    is_label = not field.key.concepts.isdisjoint(groups.labelling) or "operation" in field.key.name.concepts
    return name.core - groups.general - groups.vague == needed and not is_label


def _is_key(place: Place) -> bool:
    """The name of an entry in a name/value list says nothing by itself."""
    entry = place.parent.value if place.parent else None
    if type(entry) is not dict or "value" in str(place.trail[-1]).lower():
        return False
    return any("value" in key.lower() for key in entry)
