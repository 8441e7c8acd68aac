"""What sets a question apart, and how much of that some evidence covers. It reads English."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal

# A number keeps its dots and loses a leading v; a word keeps its digits (S3, IPv6); a clause ends at punctuation.
_TOKEN = re.compile(r"\b[vV]?(?P<number>\d+(?:\.\d+)*)|(?P<word>[^\W\d_][^\W_]*[+#]*)|(?P<stop>[.?!:;\n])")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CONTRACTION = re.compile(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b")
_HUMPS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ated?|ates|ating|ions?|ments?|ing|ies|ied|ed|es|ly|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(?<=\w{2})(\w)\1$")
_YEAR = re.compile(r"(19|20)\d\d")
_SHORT_FOR = {"max": "maximum", "min": "minimum", "config": "configuration", "auth": "authentication"}


@dataclass(frozen=True)
class _Term:
    text: str
    key: str
    kind: Literal["number", "name", "word", "common"]


@dataclass(frozen=True)
class Coverage:
    score: float
    missing: list[str]
    """The question's own words that the evidence lacks."""


def coverage(question: str, evidence: Iterable[str], paths: Iterable[str] = ()) -> Coverage:
    """The share of the question's names, numbers and rare words that the evidence or its `paths` hold.

    A neighbouring question shares most of those, so the share is halved when the evidence holds a rival in a
    missing term's place, or holds none of the rare words.
    """
    asked = _terms(question)
    shown = _terms("\n".join(evidence))
    held = {term.key for term in shown + _terms("\n".join(paths))}
    held |= {key.rsplit(".", cut)[0] for key in held if "." in key for cut in (1, 2) if key.count(".") >= cut}
    wanted = {term.key: term for term in asked if term.kind != "common"}
    missing = [term for key, term in wanted.items() if key not in held]
    if not missing:
        return Coverage(1.0, [])
    words = {key for key, term in wanted.items() if term.kind == "word"}
    off_topic = bool(words) and not words & held
    score = 1 - len(missing) / len(wanted)
    if off_topic or _has_rival(missing, asked, shown):
        score /= 2
    return Coverage(round(score, 3), [term.text for term in missing])


def _has_rival(missing: list[_Term], asked: list[_Term], shown: list[_Term]) -> bool:
    """Another name, version or year for a missing one, or another term beside the same neighbour."""
    asked_keys, missing_keys = {term.key for term in asked}, {term.key for term in missing}
    strangers = {term for term in shown if term.kind != "common" and term.key not in asked_keys}
    # A capital that opens a sentence may be a name's.
    sorts = {_sort(term) for term in strangers} | {"name" for term in strangers if term.text[0].isupper()}
    if {_sort(term) for term in missing} & sorts & {"name", "version", "year"}:
        return True
    vacant = {place for term, place in _places(asked) if term.key in missing_keys}
    return any(place in vacant for term, place in _places(shown) if term in strangers)


def _sort(term: _Term) -> str:
    return "version" if "." in term.key else "year" if _YEAR.fullmatch(term.key) else term.kind


def _places(terms: list[_Term]) -> Iterable[tuple[_Term, tuple[str, str, str]]]:
    """Where a term qualifies its neighbour: a word before it ("idle timeout"), a number after it ("Windows 11")."""
    for first, second in pairwise(terms):
        if first.kind in ("word", "name") and second.kind != "common":
            yield first, ("word", "before", second.key)
        if second.kind == "number" and first.kind != "common":
            yield second, ("number", "after", first.key)
        if first.kind == "number" and second.kind != "common":
            yield first, ("number", "before", second.key)


def _terms(text: str) -> list[_Term]:
    text = _HUMPS.sub(" ", _CONTRACTION.sub("", _THOUSANDS.sub("", unicodedata.normalize("NFKC", text))))
    terms, opens_clause = [], True
    for token in _TOKEN.finditer(text):
        if number := token["number"]:
            terms.append(_Term(token.group(), number, "number"))
        elif word := token["word"]:
            terms.append(_word(word, opens_clause))
        else:
            terms.append(_Term("", "", "common"))
        opens_clause = token["stop"] is not None
    return terms


def _word(word: str, opens_clause: bool) -> _Term:
    key = _stem(word.casefold())
    capitalised = word[0].isupper() and not opens_clause and word != "I"
    if capitalised or word[1:] != word[1:].lower() or not word.isalpha():
        return _Term(word, key, "name")
    return _Term(word, key, "common" if key in _common_stems() else "word")


def _stem(word: str) -> str:
    word = _SHORT_FOR.get(word, word)
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word)) if word.isalpha() else word


@cache
def _common_stems() -> frozenset[str]:
    lines = files(__package__).joinpath("question_words.txt").read_text("utf-8").splitlines()
    return frozenset(_stem(word) for line in lines if not line.startswith("#") for word in line.split())
