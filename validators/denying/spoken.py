"""A denial that is found in a sentence."""

from typing import Final

from claimledger.validators.context import Citation, Context
from claimledger.validators.denying.by_kind import weigh_by_kind
from claimledger.validators.denying.by_name import says_no, weigh_against_nulls, weigh_by_name
from claimledger.validators.denying.by_value import weigh_by_value
from claimledger.validators.denying.fit import Fit
from claimledger.validators.denying.outcome import Outcome, contradicted, unsupported
from claimledger.validators.denying.subjects import subject_of, weigh_subject
from claimledger.validators.english.denials import Denial
from claimledger.validators.english.names import name_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import DENYING
from claimledger.validators.record.fields import Fields
from claimledger.validators.record.places import Place
from claimledger.validators.record.presence import Presence, presence
from claimledger.validators.screen.cited import Cited

_KNOWING: Final = frozenset({"know", "recognize", "classify", "determine", "identify", "tell", "verdict"})


def weigh_spoken(denial: Denial, citation: Citation | None, context: Context) -> Outcome | None:
    """Against a declared subject, else the claim's own citation, else field names. None if nothing matches."""
    if citation and citation.absent and not citation.fact:
        return None  # it has failed already, as declared
    start = citation.scope if citation and citation.scope else context.view.root
    cited = context.cited(citation) if citation and citation.cites and citation.places else None
    if context.procedure.subjects and (subject := subject_of(denial, context)):
        outcome: Outcome | None = weigh_subject(subject, start, context, denial.of_record)
    elif citation and cited and (own := _against_citation(denial, citation, cited, context)):
        return own
    else:
        key = (denial.text, *denial.thing, start.trail)
        if key not in context.memo:
            context.memo[key] = _against_names(denial, start, context)
        outcome = context.memo[key]
    is_unsupported = outcome and outcome.code == "denial_unsupported"
    if cited and outcome and is_unsupported and [place.trail for place in outcome.places] == [cited.place.trail]:
        return Outcome(None, places=outcome.places) if _is_supporting_null(cited.value) else outcome
    return outcome


def _against_names(denial: Denial, start: Place, context: Context) -> Outcome | None:
    fields = context.fields if start is context.view.root else Fields(start, context.lexicon)
    fit = Fit(denial, context.lexicon)
    if fit.thing == ["action"] and not denial.of_record:
        return weigh_by_kind(fit, fields)  # an action of "allow" or "log" is no action
    found = weigh_by_name(fit, fields, context.cited_trails)
    if not found and (broader := fit.broader()).thing != fit.thing:
        found = weigh_against_nulls(fit, fields) or weigh_by_name(fit := broader, fields, context.cited_trails)
    if found := found or weigh_by_kind(fit, fields):
        return None if found.code == "denial_unsupported" and _is_settled_by_status(fit, context) else found
    found = weigh_by_value(fit, fields) or weigh_against_nulls(fit, fields)
    return None if found and _is_proven_elsewhere(fit, context) else found


def weigh_implicit(denial: Denial, citation: Citation | None, context: Context) -> Outcome | None:
    """Only a null speaks against these. What the record does hold is for the sentence screen."""
    fit, fields = Fit(denial, context.lexicon), context.fields
    if citation and (citation.scope or any(presence(place.value) is Presence.UNKNOWN for place in citation.places)):
        return None
    is_settled = any(presence(field.value) is not Presence.UNKNOWN for field in fields.named_with(fit.said))
    if (
        is_settled
        or _is_settled_by_status(fit, context)
        or any(word.stem[:5] in fields.lowered for word in denial.predicate)
    ):
        return None
    return weigh_against_nulls(fit, fields)


def _against_citation(denial: Denial, citation: Citation, cited: Cited, context: Context) -> Outcome | None:
    said = {word.concept for word in denial.thing + denial.predicate}
    specific = (said - context.lexicon.groups.general) or said
    state = presence(cited.value)
    supported = Outcome(None, places=[cited.place])
    if _says_unknown(cited, context) and not denial.of_record and denial.clause.isdisjoint(_KNOWING):
        return unsupported([cited.place])
    if type(cited.value) is str and state is Presence.SOMETHING and cited.kind != "flag":
        if _text_denies(cited.quote or cited.value, specific, denial, cited, context):
            return supported
        return (
            contradicted([cited.place]) if denial.absolute and said == cited.name.concepts and not cited.quote else None
        )
    if not _is_related(denial, specific, cited, context):
        return None
    if state is Presence.SOMETHING:
        # "Not enforcing", citing a simulation flag, is for the sentence screen to judge.
        return supported if cited.kind == "flag" and (not denial.absolute or cited.name.negative) else None
    if state is Presence.UNKNOWN and not _is_supporting_null(cited.value) and not denial.of_record:
        return unsupported([cited.place])
    others = _other_members(denial, citation, cited, context) if denial.absolute and not citation.scope else []
    return contradicted(others) if others else supported


def _says_unknown(cited: Cited, context: Context) -> bool:
    """As "unknown" does, and `UnknownExposure` under the key `exposure`."""
    if type(cited.value) is not str or not cited.value.lower().strip("[(<").startswith(("unknown", "undefined")):
        return False
    return name_of(cited.value, context.lexicon).concepts - {"know", "define"} <= cited.concepts


def _text_denies(text: str, specific: set[str], denial: Denial, cited: Cited, context: Context) -> bool:
    """The record's own words make the denial: "no threats found", or a status such as `notApplied`."""
    lowered = text[:2000].lower()
    if " " in lowered and ("no" in lowered or "n't" in lowered or "without" in lowered or "never" in lowered):
        recorded = Sentence(lowered.replace("_", " "), context.lexicon)
        if recorded.marks & DENYING and not specific.isdisjoint(recorded.concepts):
            return True
    if not says_no(text, context.lexicon):
        return False
    return not denial.clause.isdisjoint(cited.concepts | name_of(text, context.lexicon).concepts)


def _is_related(denial: Denial, specific: set[str], cited: Cited, context: Context) -> bool:
    """Whether the denial is about the cited field, and not another that shares a word with it."""
    groups, core = context.lexicon.groups, cited.name.core
    if specific.isdisjoint(cited.concepts) and denial.clause.isdisjoint(core - groups.general):
        return False
    if core <= denial.clause or (specific <= cited.concepts and cited.name.specific <= denial.clause):
        return True
    return not any(
        type(rival.value) is not dict and specific - groups.wrapper <= rival.key.name.core <= denial.clause
        for rival in context.fields.named_with(specific)
        if rival.key.name.core
    )


def _other_members(denial: Denial, citation: Citation, cited: Cited, context: Context) -> list[Place]:
    """One file that was not encrypted does not prove that no file was."""
    if cited.is_entry or int not in map(type, cited.place.trail):
        return []
    names_list = any(word.concept in cited.concepts - cited.name.concepts for word in denial.thing + denial.predicate)
    if not names_list and any(map(str.isdigit, citation.field)):
        return []
    alike = [f for f in context.fields.named_with(cited.name.concepts) if f.step == cited.place.trail[-1]]
    places = [f.place(context.view.root) for f in alike if presence(f.value) is Presence.SOMETHING]
    return [place for place in places if place.shape == cited.place.shape]


def _is_proven_elsewhere(fit: Fit, context: Context) -> bool:
    """Whether some claim cites an empty or false field that is about the same thing."""
    if _is_settled_by_status(fit, context):
        return True
    said = fit.said - context.lexicon.groups.general
    return bool(said) and any(
        presence(citation.places[0].value) is Presence.NOTHING and said <= context.cited(citation).concepts
        for citation in context.grounded[:50]
    )


def _is_settled_by_status(fit: Fit, context: Context) -> bool:
    """A status of "open" shows that it was not resolved, although `resolvedTime` is only null."""
    denied = [word.states for word in fit.denial.predicate if word.states]
    statuses = context.fields.named_with({"status", "state"}) if denied else []
    held = [w.states for f in statuses if type(f.value) is str for w in name_of(f.value, context.lexicon).words]
    return any(ours.get(line, side) != side for ours in denied for theirs in held for line, side in theirs.items())


def _is_supporting_null(value: object) -> bool:
    """A null or "N/A" supports the claim that cites it. "Unknown" never does."""
    return presence(value) is Presence.UNKNOWN and not (type(value) is str and "known" in value.lower())
