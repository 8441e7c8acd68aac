"""Denials of a thing that is known by its form, whatever its field is called: "no source address is given"."""

import re
from collections.abc import Callable, Iterator
from typing import Final

from claimledger.validators.denying.fit import Fit
from claimledger.validators.denying.outcome import Outcome, contradicted, unsupported
from claimledger.validators.english.keys import Key
from claimledger.validators.english.names import name_of
from claimledger.validators.record.fields import Field, Fields
from claimledger.validators.record.hidden import revealed
from claimledger.validators.record.inline import settings_in
from claimledger.validators.record.presence import Presence, presence

_IP: Final = re.compile(r"(?!0\.|127\.)[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?::[0-9]+)?|[0-9a-f]{4}(?::[0-9a-f]{0,4}){3,7}")
_HASH: Final = re.compile(r"[0-9a-fA-F]{32,64}|(?:[0-9a-fA-F]{2}:){15,31}[0-9a-fA-F]{2}")
_TECHNIQUE: Final = re.compile(r"(?<![A-Za-z0-9])T1[0-9]{3}(?![0-9A-Za-z])")
_CVE: Final = re.compile(r"CVE-[0-9]{4}-[0-9]")
_MAX_FIELDS: Final = 500

_Test = Callable[[Key, str, Fit], bool]


def _is_ip(key: Key, text: str, fit: Fit) -> bool:
    if not _IP.fullmatch(text) or "version" in key.concepts:
        return False
    if fit.thing == ["ip"]:
        return True
    role = fit.lexicon.role
    is_plain = not key.roles and "ip" in key.name.concepts and key.concepts.isdisjoint({"host", "device", "agent"})
    starts = not {role("source"), role("actor")}.isdisjoint(key.roles.items())
    return starts or (is_plain and key.name.core <= {"ip", "user"})


def _is_hash(key: Key, text: str, fit: Fit) -> bool:
    is_named = not key.concepts.isdisjoint({"hash", "fingerprint"}) or key.text.lower().endswith(("md5", "sha256"))
    return is_named and bool(_HASH.fullmatch(text))


def _is_user(key: Key, text: str, fit: Fit) -> bool:
    core = key.name.core or key.concepts - fit.lexicon.groups.wrapper
    return (
        "user" in key.concepts
        and core <= fit.lexicon.groups.somebody
        and key.name.concepts.isdisjoint({"type", "time"})
    )


def _is_measure(key: Key, text: str, fit: Fit) -> bool:
    """An action that stopped something. After one that allowed it, "no action was taken" is true."""
    stops = fit.lexicon.groups.stopping | {"quarantine", "contain", "kill", "terminate", "clean"}
    name = name_of(text, fit.lexicon)
    is_action = key.name.core - {"take"} == {"action"} and not name.negative
    return is_action and len(name.words) < 4 and not (stops - {"delete", "fail"}).isdisjoint(name.concepts)


_KINDS: Final[list[tuple[set[str], set[str], _Test]]] = [
    # The words that name it, those that may come with them, and the test of a value.
    (
        {"ip"},
        {"source", "client", "caller", "actor", "user", "send", "sender", "origin", "originate", "server"},
        _is_ip,
    ),
    ({"hash", "fingerprint"}, {"file", "certificate"}, _is_hash),
    ({"user", "person", "actor"}, {"account", "identity", "identifier", "id", "name"}, _is_user),
    ({"action"}, set(), _is_measure),
    ({"mitre", "technique"}, {"attack", "map", "id"}, lambda key, text, fit: bool(_TECHNIQUE.search(text))),
    ({"vulnerable"}, {"identifier", "id", "number"}, lambda key, text, fit: bool(_CVE.search(text))),
]


def weigh_by_kind(fit: Fit, fields: Fields) -> Outcome | None:
    denial, thing = fit.denial, set(fit.thing)
    if unknown := _unknown_user(fit, fields):
        return unsupported([unknown.place(fields.start)])
    if not (denial.absolute or denial.of_record) or fit.is_inverted:
        return None
    for heads, others, test in _KINDS:
        if heads.isdisjoint(thing) or not thing <= heads | others:
            continue
        if fit.narrowing and test is not _is_measure:
            return None
        if test is _is_user and (not denial.of_record or _has_blank_user(fields, fit)):
            return None
        found = [field for key, text, field in _texts(fields) if test(key, text, fit)]
        return contradicted([field.place(fields.start) for field in found[:20]]) if found else None
    return None


def _unknown_user(fit: Fit, fields: Fields) -> Field | None:
    """For "nobody was logged in" and "no account was involved": the null where a user would be, if none is named."""
    denial = fit.denial
    is_person = bool(fit.thing) and set(fit.thing) <= {"user", "account"} and not fit.narrowing
    if denial.of_record or not denial.absolute or not (is_person or (not fit.thing and fit.said == {"login"})):
        return None
    somebody = fit.lexicon.groups.somebody
    named = [field for field in fields.named_with({"user", "account"}) if field.key.name.core <= somebody]
    unknown = [field for field in named if presence(field.value) is Presence.UNKNOWN]
    return unknown[0] if unknown and all(presence(field.value) is not Presence.SOMETHING for field in named) else None


def _has_blank_user(fields: Fields, fit: Fit) -> bool:
    named = fields.named_with({"user", "actor"})
    return any(
        field.key.name.core <= fit.lexicon.groups.somebody and presence(field.value) is not Presence.SOMETHING
        for field in named
    )


def _texts(fields: Fields) -> Iterator[tuple[Key, str, Field]]:
    """Each text of the record under its key, and each named value inside one."""
    for field in fields.all[:_MAX_FIELDS]:
        for text in map(revealed, field.value[:50]) if type(field.value) is list else [field.value]:
            if type(text) is str and presence(text) is Presence.SOMETHING:
                yield field.key, text, field
                for name, value in settings_in(text):
                    if presence(value) is Presence.SOMETHING:
                        yield field.key[name], value, field
