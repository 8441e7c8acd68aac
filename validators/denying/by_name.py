"""Denials that are matched to the record's own field names."""

from typing import Any

from claimledger.validators.denying.fit import Fit
from claimledger.validators.denying.outcome import Outcome, contradicted, unsupported
from claimledger.validators.english.denials import Denial
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.names import name_of
from claimledger.validators.record.fields import Field, Fields
from claimledger.validators.record.hidden import revealed
from claimledger.validators.record.presence import Presence, presence, truth


def weigh_by_name(fit: Fit, fields: Fields, cited: set[object], declared: bool = False) -> Outcome | None:
    """None when no field is about what is denied. `cited` holds the trails of the answer's citations."""
    denial, lexicon = fit.denial, fit.lexicon
    candidates = fields.named_with(fit.said)
    if len(denial.setting) > 1 and any(
        denial.setting <= f.key.name.concepts for f in fields.named_with(denial.setting)
    ):
        fit.elsewhere = denial.setting
    matches = list(filter(fit.is_exact, candidates))
    if not matches and not declared:
        matches = list(filter(fit.is_implied, candidates)) or fit.holders(fields)
        kinds = fields.named_with({"type"}) if denial.of_record and not denial.absolute and not matches else []
        matches = matches or list(filter(fit.is_trace, candidates + kinds))
    old = lexicon.role("old")
    if not declared and ("no longer" in [word.text for word in denial.words] or "new" in denial.clause - fit.said):
        matches = [field for field in matches if old not in field.key.roles.items()]
    if not matches:
        return None
    saying: dict[Presence, list[Field]] = {state: [] for state in Presence}
    for field in matches:
        saying[_says(field, denial, lexicon)].append(field)
    holding, supporting, unknown = saying[Presence.SOMETHING], saying[Presence.NOTHING], saying[Presence.UNKNOWN]
    if denial.of_record or (not declared and fit.is_annotation):
        supporting, unknown = supporting + unknown, []
    if not declared:
        holding = [f for f in holding if not any(_outweighs(s, f, denial, fields, cited) for s in supporting[:20])]
    if holding:
        return contradicted([field.place(fields.start) for field in holding[:200]])
    # One item's "no" does not speak for another item that does not say.
    if unknown and (not supporting or (denial.absolute and unknown[0].key.name is supporting[0].key.name)):
        return unsupported([field.place(fields.start) for field in unknown[:200]])
    return Outcome(None, places=[field.place(fields.start) for field in supporting[:200]])


def weigh_against_nulls(fit: Fit, fields: Fields) -> Outcome | None:
    """A denial in other words than a field's, when all that the record has on the matter is a null."""
    denial = fit.denial
    if denial.of_record or fit.is_annotation:
        return None
    best, best_share = None, 0.0
    for field in fields.unknown:
        met, share = fit.overlap(field)
        if share > best_share and share >= (0.5 if denial.absolute else 1):
            others = (other for other in fields.named_with(met) if other.key.name.core >= met and _is_settled(other))
            if share == 1 or not any(others):
                best, best_share = field, share
    best = best or (_bearing_on_history(fit, fields) if denial.is_lifelong else None)
    return unsupported([best.place(fields.start)]) if best else None


def _bearing_on_history(fit: Fit, fields: Fields) -> Field | None:
    """One record can rarely show that something never happened, so any null that touches on it is taken to be meant."""
    lexicon = fit.lexicon
    said = fit.denial.clause - lexicon.groups.wrapper - lexicon.groups.general or fit.denial.clause
    for field in fields.unknown:
        name = field.key.name
        hints = name.concepts.union(*[lexicon.related.get(concept, ()) for concept in name.concepts])
        is_visitor = "login" in said and not name.core.isdisjoint({"account", "user"})
        if not said.isdisjoint(hints) or "last" in name.concepts or is_visitor:
            return field
    return None


def says_no(value: Any, lexicon: Lexicon) -> bool:
    """A status such as `notApplied`, `NO_THREATS_FOUND` or `unassigned`."""
    if type(value) is not str or len(value) > 60 or "@" in value or "." in value[:-1] or "-" in value:
        return False
    name = name_of(value, lexicon)
    if len(name.words) > 3 and not value.lower().startswith("no"):
        return False
    return name.negative or value.lower().startswith("none") or not name.concepts.isdisjoint(lexicon.groups.off)


def _is_settled(field: Field) -> bool:
    return type(field.value) is not dict and presence(field.value) is not Presence.UNKNOWN


def _says(field: Field, denial: Denial, lexicon: Lexicon) -> Presence:
    value, groups = revealed(field.value), lexicon.groups
    if type(value) is dict:  # {"mfa": {"used": false, "provider": "x"}} says that there was none
        switches = [child for key, child in value.items() if name_of(key[:100], lexicon).core <= groups.switch]
        if {truth(child) for child in switches} - {None} == {False} or value.get("count") == 0:
            return Presence.NOTHING
    if (flag := truth(value)) is not None:
        turned = field.key.name.negative or not field.key.name.concepts.isdisjoint(groups.off - denial.clause)
        doubled = any(word.negative for word in denial.thing + denial.predicate)
        return Presence.SOMETHING if flag != (turned != doubled) else Presence.NOTHING
    state = presence(value)
    return Presence.NOTHING if state is Presence.SOMETHING and says_no(value, lexicon) else state


def _outweighs(support: Field, holder: Field, denial: Denial, fields: Fields, cited: set[object]) -> bool:
    """Whether the denial is better read as being about the field that supports it."""
    if not denial.absolute or support.key.roles != holder.key.roles:
        return True
    place = support.place(fields.start)
    is_blank = support.value is None or (type(support.value) is str and truth(support.value) is None)
    if is_blank and support.step != holder.step and support.key.name.core == holder.key.name.core:
        return support.step.lower() in [word.text for word in denial.thing]  # a null `md5` beside a `sha256`
    if support.step == holder.step:
        return place.trail in cited and place.shape != holder.place(fields.start).shape
    # `mfaUsed` false outweighs the `mfaType` beside it, but `hasFiles` false does not outweigh a list of files.
    is_detail = type(holder.value) is str or support.key.name.core != holder.key.name.core
    return is_detail and (place.trail in cited or support.parent is holder.parent or support is holder.parent)
