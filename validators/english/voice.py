"""Who does and who undergoes, read from the form of a clause, whatever its verb."""

from itertools import takewhile
from typing import Final

from claimledger.validators.english.groups import Groups
from claimledger.validators.english.words import Word

_PAST: Final = frozenset(
    {"reset", "made", "ran", "sent", "gave", "took", "set", "did", "got", "became", "lost", "given"}
    | {"went", "wrote", "written", "taken", "done", "put", "began", "withdrawn", "stolen", "hit", "run"}
)
_PHRASAL: Final = frozenset(
    {"turn on", "turn off", "logout", "lock out", "shut down", "turn down", "roll back"}
    | {"carry out", "take off", "take out"}
)
_BEING: Final = frozenset({"was", "were", "is", "are", "been", "being", "got"})
_TOWARDS: Final = frozenset({"to", "at", "for", "on", "with", "against", "towards", "toward", "onto"})
_NAMING: Final = frozenset({"is", "was"})


def is_past(word: Word) -> bool:
    return word.kind == "content" and (word.text.endswith("ed") or word.text in _PAST or word.concept in _PHRASAL)


def roles_by_voice(lead: list[Word], after: list[Word], groups: Groups) -> list[str]:
    """The roles of a mention. `lead` is what comes before it in its sentence, and `after` what follows."""
    if not lead or [word.text for word in lead] == ["it", "was"]:
        return _as_subject(after, groups)
    last = lead[-1].text
    if last in _NAMING:
        return _as_described(lead[:-1], groups)
    if last == "to" and len(lead) > 2 and lead[-2].concept == "belong":
        return [role for role in _as_described(lead[:-2], groups) if role == "target"]
    verb = next((word for word in reversed(lead[-3:-1]) if word.kind == "content"), None)
    if verb is None:
        return []
    if last == "by":
        return _doer(verb, groups)
    if last == "to" and verb.concept in ("attribute", "trace"):
        return ["actor"]
    if last == "of" and verb.concept == "inbox":
        return ["destination"]
    if last == "from" and verb.concept in groups.spawning - {"run", "execute"}:
        return ["parent"]
    if last in _TOWARDS and is_past(verb):
        if last == "to" and verb.concept not in groups.uneventful and verb.concept not in groups.changing - {"go"}:
            return ["target", "destination"]
        if verb.concept in groups.aiming and (last != "with" or verb.concept == "share"):
            return ["target", "destination"]
    return []


def _is_deed(verb: Word, groups: Groups) -> bool:
    return is_past(verb) and verb.concept not in groups.uneventful and verb.concept not in groups.recording


def _doer(verb: Word, groups: Groups) -> list[str]:
    if verb.concept in groups.receiving:
        return ["destination"]
    if not _is_deed(verb, groups) or verb.concept in groups.getting - {"open"}:
        return []
    return ["actor"] + ["source"] * (verb.concept in groups.originating)


def _undergoer(verb: Word, groups: Groups) -> list[str]:
    if not _is_deed(verb, groups) or verb.concept in groups.stopping - {"delete", "turn off"}:
        return []  # whoever is blocked or denied is usually the one who tried
    return ["target"] + ["destination"] * (verb.concept in groups.reaching)


def _as_subject(after: list[Word], groups: Groups) -> list[str]:
    """As in "x triggered it", "x was banned" and "x is the one whose key was revoked"."""
    texts = [word.text for word in after]
    if texts[:3] in (["is", "the", "one"], ["was", "the", "one"]):
        return _as_described(list(takewhile(lambda word: word.kind != "punctuation", after[1:])), groups)
    if texts[1:3] == ["responsible", "for"]:
        return ["actor"]
    after = [word for word in after[:5] if word.text != "who" and not word.text.endswith("ly")]
    at = next((at for at, word in enumerate(after) if word.kind != "auxiliary"), len(after))
    if at + 1 > len(after) or not is_past(verb := after[at]):
        return []
    if any(word.text in _BEING for word in after[:at]):
        return _undergoer(verb, groups)
    has_object = at + 1 < len(after) and after[at + 1].kind in ("filler", "content")
    is_reflexive = any(text in ("his", "her", "their", "own") for text in texts[:5])
    return _doer(verb, groups) if has_object and not is_reflexive else []


def _as_described(phrase: list[Word], groups: Groups) -> list[str]:
    """The role of what a noun phrase stands for: "the user whose key was revoked", "the launching process"."""
    if not phrase or phrase[0].text != "the" or any(word.kind in ("negator", "punctuation") for word in phrase):
        return []
    at = next((at for at, word in enumerate(phrase) if is_past(word) or _is_doing(word)), None)
    if at is None:
        nouns = [word for word in phrase[1:] if word.kind == "content"]
        if [word.text for word in phrase[-2:]] == ["under", "attack"] or "subject of" in _joined(phrase):
            return ["target", "destination"]
        return ["actor", "source"] if nouns and nouns[0].concept in groups.doer else []
    verb, before = phrase[at], {word.text for word in phrase[:at]}
    if any(word.kind == "preposition" for word in phrase[:at]) or "by" in [word.text for word in phrase[at:]]:
        return []
    if not is_past(verb):
        return _by_participle(verb, groups) if at == 1 else []
    if before & _BEING or at == 1:
        return _undergoer(verb, groups)
    return _doer(verb, groups) if phrase[at - 1].text in ("who", "that", "which") else []


def _is_doing(word: Word) -> bool:
    return word.kind == "content" and word.text.endswith("ing")


def _by_participle(verb: Word, groups: Groups) -> list[str]:
    if verb.concept in groups.receiving:
        return ["destination"]
    if verb.concept in ("spawn", "launch"):
        return ["parent"]
    return ["actor", "source"] if verb.concept in groups.originating or verb.concept == "act" else []


def _joined(words: list[Word]) -> str:
    return " ".join([word.text for word in words])
