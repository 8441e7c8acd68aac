"""One form for a word's inflections. Stems are only compared, never shown."""

from typing import Final

_IRREGULAR: Final = {
    "sent": "send", "found": "find", "seen": "see", "saw": "see", "shown": "show", "given": "give", "gave": "give",
    "made": "make", "took": "take", "taken": "take", "came": "come", "went": "go", "gone": "go", "kept": "keep",
    "held": "hold", "ran": "run", "written": "write", "wrote": "write", "known": "know", "said": "say", "got": "get",
    "began": "begin", "rose": "rise", "fell": "fall", "grew": "grow", "forbidden": "forbid", "forbade": "forbid", "lost": "lose", "left": "leave", "sender": "sender", "children": "child",
    "added": "add", "adding": "add", "tied": "tie", "succeed": "succeed", "statuses": "status", "viruses": "virus",
    "aliases": "alias", "people": "person", "indices": "index", "apply": "apply", "comply": "comply", "newly": "new",
    "analyses": "analysis", "windows": "windows", "https": "https", "macos": "macos", "setting": "setting",
    "settings": "setting", "logging": "logging", "using": "use", "ips": "ip", "ids": "id", "anomaly": "anomaly",
    "session": "session", "sessions": "session", "station": "station", "news": "news", "reply": "reply",
    "supply": "supply", "family": "family", "action": "action", "actions": "action", "comment": "comment",
}  # fmt: skip
_VOWELS: Final = frozenset("aeiouy")


def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith("s") and len(word) > 3 and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word


def stem(word: str) -> str:
    """`detects`, `detected` and `detection` share a stem. `word` is in lower case."""
    if word not in _IRREGULAR:
        word = singular(word)
    word = _IRREGULAR[word] if word in _IRREGULAR else _without_ending(word)
    return word[:-1] if len(word) > 4 and word.endswith("e") else word


def _without_ending(word: str) -> str:
    if word.endswith("ied") and len(word) > 4:
        return word[:-3] + "y"
    for ending, shortest in (("ly", 5), ("ment", 5), ("ion", 5), ("ing", 3), ("ed", 2)):
        base = word.removesuffix(ending)
        if base == word or len(base) < shortest or _VOWELS.isdisjoint(base):
            continue
        if ending in ("ed", "ing"):
            if base[-1] == base[-2] and base[-1] not in "lsfz":
                return base[:-1]
            if len(base) <= 3 and base[-1] not in "aeiouywx" and base[-2] in _VOWELS:
                return base + "e"
        return base
    return word
