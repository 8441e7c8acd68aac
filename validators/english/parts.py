"""The role that a sentence gives to something that it mentions."""

from typing import Final

from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.phrases import head_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.voice import is_past, roles_by_voice
from claimledger.validators.english.words import ENDS_CLAUSE, Role, Word

_COPULAS: Final = frozenset({"is", "was", "are", "were", "named", "called"})
_LABELS: Final = frozenset({"user", "account", "address", "ip", "port", "host", "admin", "process", "mailbox", "value"})
_BEFALLS_ACTOR: Final = GRAMMAR["befalls_actor"]


def roles_given(sentence: Sentence, span: range) -> set[Role]:
    """Where a sentence gives both sides of a role, it gives neither."""
    if (roles := sentence.roles.get(span)) is None:
        roles = sentence.roles[span] = _read_roles(sentence, span)
    return roles


def _read_roles(sentence: Sentence, span: range) -> set[Role]:
    if sentence.negated[span.start] or sentence.is_hedged(span.start):
        return set()
    clause, lexicon = sentence.clause(span.start), sentence.lexicon
    before = sentence.words[clause.start : span.start]
    after = sentence.words[span.stop : clause.stop]
    if after[:1] and after[0].text == "s":  # "Ana's account" is not Ana
        return set()
    if [word.kind for word in after[:1]] == ["auxiliary"] and any(w.text in _BEFALLS_ACTOR for w in after[1:3]):
        return set()
    near = _label(before)
    rest = before[: len(before) - len(near)]
    roles = {role for word in near for role in word.roles.items()}
    names = _by_preposition(rest, after, lexicon) + _by_verb(rest, after, lexicon)
    if rest and rest[-1].text in ("named", "called"):
        roles |= {role for word in _label(rest[:-1]) for role in word.roles.items()}
    if rest and rest[-1].text in _COPULAS:
        opening = sentence.words[max(0, clause.start - 3) : clause.start]
        subject = [*opening, *rest[:-1]] if opening and opening[-1].text in ("who", "which") else rest[:-1]
        names += _by_description(subject, lexicon)
        roles |= {role for word in head_of(subject) for role in word.roles.items()}
    elif not rest and after[:1] and after[0].text in _COPULAS and after[1:2] and after[1].text == "the":
        roles |= {role for word in head_of(after[1:]) for role in word.roles.items()}
        rest = sentence.words[span.stop + 1 : span.stop + 10]
        if any(word.text in ("that", "who") for word in rest[:4]):
            names = _by_description(rest, lexicon)
    roles |= set(map(lexicon.role, names))
    lines = {line for line, _ in roles}  # the form of the clause speaks only where its words have not
    lead, following = _around(sentence, span.start - len(near), span.stop)
    voiced = map(lexicon.role, roles_by_voice(lead, following, lexicon.groups))
    roles |= {role for role in voiced if role[0] not in lines}
    return {role for role in roles if not any(other[0] == role[0] and other != role for other in roles)}


def _around(sentence: Sentence, start: int, stop: int) -> tuple[list[Word], list[Word]]:
    """The words before and after a mention, as far as a clause goes with its relative clauses."""
    words, first = sentence.words, start
    while first > max(0, start - 15) and (words[first - 1].kind not in ENDS_CLAUSE or words[first - 1].text == "who"):
        first -= 1
    return words[first:start], words[stop : stop + 10]


def _label(before: list[Word]) -> list[Word]:
    """The words that only introduce it: "the source address"."""
    start = len(before)
    while start and (
        before[start - 1].concept in _LABELS
        or before[start - 1].text in ("the", "a", "an")
        or (before[start - 1].roles and not is_past(before[start - 1]) and before[start - 1].kind == "content")
    ):
        start -= 1
    return before[start:]


def _by_preposition(before: list[Word], after: list[Word], lexicon: Lexicon) -> list[str]:
    groups = lexicon.groups
    lead = before[-1].text if before else ""
    said = {word.concept for word in before[-6:-1]}
    is_pair = "from" in [word.text for word in before[-6:-1]] or [word.text for word in after[:1]] == ["to"]
    if lead == "by":
        doers = {"actor": groups.acting_on | groups.doing, "parent": groups.spawning, "source": frozenset({"send"})}
        return [role for role, verbs in doers.items() if not said.isdisjoint(verbs)]
    if lead in ("from", "to"):
        moved = (is_pair or bool(said & groups.moving)) and said.isdisjoint({"receive", "response", "download", "back"})
        changed = is_pair or bool(said & groups.changing)
        given = lead == "to" and bool(said & {"grant", "assign", "give", "hand", "done"})
        roles = ("source", "old") if lead == "from" else ("destination", "new")
        return [roles[0]] * moved + [roles[1]] * changed + ["target"] * given
    if lead in ("of", "for") and [word.text for word in after[:1]] in (["was"], ["were"]):
        return ["target"] * any(is_past(word) and word.concept in groups.acting_on for word in after[1:3])
    if lead == "on" and "listen" in said:
        return ["local", "destination"]
    return (
        ["target"]
        if lead == "against" or (lead in ("for", "of") and any(map(is_past, before)) and said & groups.acting_on)
        else []
    )


def _by_verb(before: list[Word], after: list[Word], lexicon: Lexicon) -> list[str]:
    """As the subject or the object of a verb in the past."""
    groups = lexicon.groups
    if before:
        verb = before[-1]
        if verb.concept in ("spawn", "launch", "start") and [word.text for word in before[-3:-1]] == ["on", "to"]:
            return ["child"]
        if is_past(verb) and len(before) > 1 and before[-2].kind not in ("auxiliary", "filler"):
            return ["target"] * (verb.concept in groups.acting_on) + ["child"] * (verb.concept in groups.spawning)
        return []
    if [word.text for word in after[:1]] == ["had"] and after[1:2] and after[1].text in ("his", "her", "their"):
        return ["target"] * any(is_past(word) and word.concept in groups.acting_on for word in after[2:6])
    passive = any(word.text in ("was", "were", "is", "been", "got") for word in after[:2])
    verb = next((word for word in after[:3] if word.kind == "content" and not word.text.endswith("ly")), Word(""))
    if not is_past(verb):
        return []
    if verb.concept in ("open", "click") and not passive:
        return []  # as much something done as something received
    if passive or verb.concept in groups.getting:
        acted_on = verb.concept in groups.acting_on or verb.concept in groups.getting or verb.concept == "give"
        return ["target"] * acted_on + ["child"] * (verb.concept in groups.spawning)
    return _as_agent(verb, lexicon)


def _as_agent(verb: Word, lexicon: Lexicon) -> list[str]:
    groups = lexicon.groups
    return (
        ["actor"] * (verb.concept in groups.acting_on or verb.concept in groups.doing or verb.concept == "start")
        + ["parent"] * (verb.concept in ("spawn", "launch"))
        + ["source"] * (verb.concept in ("send", "connect", "query", "scan"))
    )


def _by_description(subject: list[Word], lexicon: Lexicon) -> list[str]:
    """As in "the demoted account is", "the account that granted the role is"."""
    groups = lexicon.groups
    at = next((at for at, word in enumerate(subject) if is_past(word) or word.text.endswith("ing")), None)
    if at is None:
        return ["actor"] * any(word.text in ("behind", "responsible") for word in subject)
    verb, lead = subject[at], subject[at - 1].text if at else ""
    if verb.concept in groups.getting:
        return ["target", "destination"] * (verb.concept in ("receive", "get", "gain", "lose", "benefit"))
    if lead not in ("that", "who", "which") and at == len(subject) - 1 and _has_own_subject(subject[:at]):
        return ["target"] * (verb.concept in groups.acting_on) + ["child"] * (verb.concept in groups.spawning)
    if lead in ("that", "who", "which"):
        return ["actor", *_as_agent(verb, lexicon)] if verb.concept != "login" else []
    if verb.text.endswith("ing") and lead != "being":
        return _as_agent(verb, lexicon)
    if "by" in [word.text for word in subject[at:]] or any(word.kind == "preposition" for word in subject[:at]):
        return []
    acted_on = verb.concept in groups.acting_on or verb.text == "made"
    return ["target"] * acted_on + ["child"] * (verb.concept in ("spawn", "launch"))


def _has_own_subject(lead: list[Word]) -> bool:
    """In "the process that Word started", the process is what was started."""
    return any(word.text in ("that", "which", "whom") for word in lead[:-1]) and not lead[-1].text.endswith("ly")
