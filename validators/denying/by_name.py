"""Denials that are matched to the record's own field names."""

from typing import Any

from claimledger.validators.denying.outcome import Outcome, contradicted, unsupported
from claimledger.validators.english.denials import Denial
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.names import Name, name_of
from claimledger.validators.record.fields import Field, Fields
from claimledger.validators.record.hidden import revealed
from claimledger.validators.record.presence import Presence, presence, truth
from claimledger.validators.record.values import number


def weigh_by_name(
    denial: Denial, fields: Fields, lexicon: Lexicon, cited: set[object], declared: bool = False
) -> Outcome | None:
    """None when no field is about what is denied. `cited` holds the trails of the answer's citations."""
    thing = {word.concept for word in denial.thing}
    said = thing | {word.concept for word in denial.predicate}
    candidates = fields.named_with(said | denial.clause)
    matches = [field for field in candidates if _is_about(field, denial, thing, said, lexicon)]
    if not matches:
        matches = [field for field in candidates if _is_kind_of(field, denial, said, lexicon)]
    if not matches:
        return None
    groups: dict[Presence, list[Field]] = {state: [] for state in Presence}
    for field in matches:
        groups[_says(field, denial, lexicon)].append(field)
    holding, supporting = groups[Presence.SOMETHING], groups[Presence.NOTHING]
    if denial.of_record:
        supporting = supporting + groups[Presence.UNKNOWN]
    holding = [
        f for f in holding if declared or not any(_outweighs(s, f, denial, fields, cited) for s in supporting[:20])
    ]
    if holding:
        return contradicted([field.place(fields.start) for field in holding[:200]])
    if supporting:
        return Outcome(None, places=[field.place(fields.start) for field in supporting[:200]])
    return unsupported([field.place(fields.start) for field in groups[Presence.UNKNOWN][:200]])


def weigh_against_nulls(denial: Denial, fields: Fields, lexicon: Lexicon) -> Outcome | None:
    """A denial in other words than a field's, when all that the record has on the matter is a null."""
    if denial.of_record:
        return None
    said = {word.concept for word in denial.thing + denial.predicate} | (denial.clause & lexicon.light)
    best: tuple[float, Field] | None = None
    for field in fields.all:
        if type(field.value) in (dict, list) or presence(field.value) is not Presence.UNKNOWN:
            continue
        about = (field.name.core - lexicon.general - lexicon.modifier) or (field.name.concepts & lexicon.related.keys())
        met = {c for c in about if c in said or (denial.absolute and not said.isdisjoint(lexicon.related.get(c, ())))}
        share = len(met) / len(about) if about else 0
        if share >= (0.5 if denial.absolute else 1) and (not best or share > best[0]):
            rest = about - met
            if not rest or not any(
                other is not field
                and other.name.core >= met
                and type(other.value) is not dict
                and presence(other.value) is not Presence.UNKNOWN
                for other in fields.named_with(met)
            ):
                best = share, field
    return unsupported([best[1].place(fields.start)]) if best else None


def _is_about(field: Field, denial: Denial, thing: set[str], said: set[str], lexicon: Lexicon) -> bool:
    """The field's name says no more than the denial, and the denial no more than the field's path and value."""
    name = field.name
    core = name.core or name.concepts
    is_flag = truth(field.value) is not None
    spare = lexicon.switch | lexicon.light if is_flag else frozenset()
    if not (core - spare) <= (denial.clause | lexicon.general if is_flag else said) or said.isdisjoint(core):
        return False
    if not denial.thing and not is_flag and field.value is not None and not _is_state(field, denial):
        return False
    if (
        not denial.absolute
        and not denial.of_record
        and not is_flag
        and field.value is not None
        and not _is_state(field, denial)
    ):
        return False
    rest = said - field.concepts - lexicon.trace - (lexicon.general - thing) - (lexicon.switch if is_flag else set())
    if denial.of_record and (is_flag or not name.concepts.isdisjoint(lexicon.counting - said)):
        return not rest and denial.absolute and not (thing & lexicon.trace)
    rest -= {"id", "name"} if name.core else set()
    if is_flag:
        rest -= lexicon.general | lexicon.wrapper
    return not rest or (bool(denial.thing) and rest <= _value_concepts(field, lexicon))


def _is_state(field: Field, denial: Denial) -> bool:
    """ "The file was not signed" is answered by a signer, and "never used" by a time of last use."""
    return bool(denial.predicate) and denial.predicate[0].concept in field.name.core and denial.absolute


def _is_kind_of(field: Field, denial: Denial, said: set[str], lexicon: Lexicon) -> bool:
    """`externalRecipients` are recipients, so they contradict "no recipients"."""
    words = [word for word in field.name.words if word.concept not in lexicon.wrapper or word.concept in said]
    if not denial.thing or not denial.absolute or not words or field.name.negative:
        return False
    wanted = said - lexicon.trace - {w.concept for w in denial.predicate if w.concept in lexicon.general}
    head = [word.concept for word in denial.thing if word.concept in wanted][-1:]
    if head != [words[-1].concept] or not wanted <= field.concepts or wanted <= lexicon.general:
        return False
    if not field.name.concepts.isdisjoint(lexicon.limit):
        return False
    return (
        presence(field.value) is Presence.SOMETHING and type(field.value) in (list, str) and truth(field.value) is None
    )


def _says(field: Field, denial: Denial, lexicon: Lexicon) -> Presence:
    value = revealed(field.value)
    if type(value) is dict:  # {"mfa": {"used": false, "provider": "x"}} says that there was none
        flags = [
            flag
            for key, child in value.items()
            if (flag := truth(child)) is not None and name_of(key, lexicon).core <= lexicon.switch | lexicon.light
        ]
        if flags and not any(flags):
            return Presence.NOTHING
    state = presence(value)
    if (flag := truth(value)) is not None:
        turned = field.name.negative or not field.name.concepts.isdisjoint(lexicon.off - denial.clause)
        doubled = any(word.negative for word in denial.thing + denial.predicate)
        return Presence.SOMETHING if flag != (turned != doubled) else Presence.NOTHING
    if state is Presence.SOMETHING and says_no(value, lexicon):
        return Presence.NOTHING
    return state


def says_no(value: Any, lexicon: Lexicon) -> bool:
    """A status such as `notApplied`, `NO_THREATS_FOUND` or `unassigned`."""
    if type(value) is not str or len(value) > 60 or "@" in value or "." in value[:-1]:
        return False
    name = Name(value, lexicon)
    return name.negative or value.lower().startswith("none") or not name.concepts.isdisjoint(lexicon.off)


def _value_concepts(field: Field, lexicon: Lexicon) -> set[str]:
    """The words of its value, its members, and the values beside it that say what kind of thing it is."""
    value = revealed(field.value)
    texts = list(value) if type(value) is list else [*value, *value.values()] if type(value) is dict else [value]
    if type(value) is dict and field.parent and type(field.parent.value) is dict:
        texts += field.parent.value.values()
    texts += [child for member in texts[:100] if type(member) is dict for child in member.values()]
    texts += [member for child in texts[:100] if type(child) is list for member in child]
    short = [text for text in texts[:500] if type(text) is str and len(text) < 80 and number(text) is None]
    return {concept for text in short for concept in Name(text, lexicon).concepts}


def _outweighs(support: Field, holder: Field, denial: Denial, fields: Fields, cited: set[object]) -> bool:
    """Whether the denial is better read as being about the field that supports it."""
    if not denial.absolute or support.roles != holder.roles:
        return True
    if support.name is holder.name:
        place, other = support.place(fields.start), holder.place(fields.start)
        return place.shape != other.shape and place.trail in cited
    return (
        (truth(support.value) is not None
        and support.name.core != holder.name.core)
        or support.place(fields.start).trail in cited
    )
