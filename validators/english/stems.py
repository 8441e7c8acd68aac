"""One form for a word's inflections. Stems are only compared, never shown."""

from typing import Final

from claimledger.validators.english import lists

_IRREGULAR: Final = {form: base for base, forms in lists.named("irregular").items() for form in forms}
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
            if len(base) <= 3 and base[-1] not in "aeiouywx" and base[-2] in _VOWELS and base[:2] != "ai":
                return base + "e"
        return base
    return word
