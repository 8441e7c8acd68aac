"""A name is called by the wrong kind of thing: "the bucket ops", when `ops` is a group."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english import lists
from claimledger.validators.english.lexicon import Lexicon
from claimledger.validators.english.names import name_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import Cited

_NOUNS: Final = lists.named("kinds")
_KIND_OF: Final = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns}
_SPELLINGS: Final = frozenset(noun + end for noun in _KIND_OF for end in ("", ".", ","))
_IS: Final = re.compile(
    r"(?: name)?(?: (?:that|which|who) (?:was |is )?\w+(?: \w+)??| \w+(?:ed|ing)(?: in)?)??"
    r" (?:is|was)(?: named| called)? (?:the )?([^,;]{2,80}?)\.?\Z"
)
_PREPOSITIONS: Final = frozenset({"of", "for", "in", "on", "by", "from"})
_PUNCTUATION: Final = ".,;:!?()\"'“”‘’`"
_STAND_INS: Final = frozenset({"person", "application"})
"""Nearly anything can act as an account or as a client."""
_LOOSE: Final = _STAND_INS | {"machine", "program", "tenant", "policy"}
"""Kinds of which a record often has several, under names that do not say so."""
_ANY_KIND: Final = frozenset({"actor", "asset", "principal", "identity", "member"})
_MAX_LABELS: Final = 30
_MAX_HOLDERS: Final = 20


def contradiction(sentence: Sentence, context: Context, cited: Cited | None = None) -> str | None:
    """In a claim, only the cited value's label is looked at."""
    value = cited.value.lower() if cited else ""
    if not (value in sentence.lowered if cited else sentence.notable) or _SPELLINGS.isdisjoint(sentence.written):
        return None
    for noun, name in _labelled(sentence):
        if cited and (name != value or not _words_of(_KIND_OF[noun], context.lexicon).isdisjoint(cited.concepts)):
            continue
        if _is_ordinary(name, context.lexicon) or name not in context.known.text:
            continue
        if (segment := _other_segment(noun, name, context)) and _is_stated(name, sentence):
            return f"calls {show(name, 100)} a {noun}, and the record has it under {show(segment, 100)}"
        holders = context.fields.holding.get(name)
        if not holders or len(holders) > _MAX_HOLDERS or any(field.hiding for field in holders):
            continue
        if _is_stated(name, sentence) and _is_mislabelled(noun, name, holders, context):
            path = clip(holders[0].place(context.view.root).path, 200)
            return f"calls {show(holders[0].value, 100)} a {noun}, and the record has it in {path}"
    return None


def _labelled(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each noun with what may be its name: "the role x", "the role that was used is x", "in the x role"."""
    written = sentence.written
    for at in [at for at, text in enumerate(written) if text in _SPELLINGS][:_MAX_LABELS]:
        noun = written[at].rstrip(".,")
        following = written[at + 1 : at + 12] if noun == written[at] else []
        if at < 4 and _PREPOSITIONS.isdisjoint(written[:at]) and (match := _IS.match(" " + " ".join(following))):
            yield noun, match[1].lower().strip(_PUNCTUATION)
        elif names := [text for text in following[:2] if text not in ("named", "called")]:
            yield noun, names[0].lower().strip(_PUNCTUATION)
        if at > 2 and written[at - 2] == "the" and written[at - 3] in ("in", "to") and not following:
            yield noun, written[at - 1].lower().strip(_PUNCTUATION)


def _is_ordinary(name: str, lexicon: Lexicon) -> bool:
    """The words "the user created" name no user. Addresses are left to the screens of roles."""
    if not name.isalpha():
        return name.replace(".", "").isdigit() or "@" in name
    word = lexicon.word(name)
    return word.kind != "content" or lexicon.knows(word.stem) or name.endswith("ed")


def _is_stated(name: str, sentence: Sentence) -> bool:
    span = sentence.find(name)
    return not span or not (sentence.negated[span.start] or sentence.is_hedged(span.start))


def _is_mislabelled(noun: str, name: str, holders: list[Field], context: Context) -> bool:
    kind, kinds = _KIND_OF[noun], _kinds(context.lexicon)
    words = _words_of(kind, context.lexicon)
    if any(not words.isdisjoint(field.key.concepts) or noun in str(field.step).lower() for field in holders):
        return False
    if any(not words.isdisjoint(_words_around(field, context)) for field in holders) or _is_beside(name, kind, context):
        return False
    theirs = [{kinds[concept] for concept in _naming(field) if concept in kinds} for field in holders]
    rivals = _rivals(noun, context)
    if not any(theirs):
        return kind not in _LOOSE and any(rival.parent is field.parent for rival in rivals for field in holders)
    return bool(rivals) or (
        all(theirs) and all(_STAND_INS.isdisjoint(each) for each in theirs) and kind != "application"
    )


def _rivals(noun: str, context: Context) -> list[Field]:
    """The fields that do hold the name of such a thing."""
    concept = context.lexicon.word(noun).concept
    named = context.fields.named_with({concept})
    return [f for f in named if type(f.value) is str and f.value and not f.hiding and _naming(f) == {concept}]


def _other_segment(noun: str, name: str, context: Context) -> str | None:
    """For a name that is only ever a step of a path, as in `groups/x`: the step before, if it is of another kind."""
    text, kind = context.known.text, _KIND_OF[noun]
    if f"/{name}" not in text or name in context.fields.holding or _is_beside(name, kind, context):
        return None
    steps = re.findall(rf"(?<![a-z])([a-z]+?)s?/{re.escape(name)}(?![\w.-])", text)
    kinds = {_KIND_OF[other] for step in steps for other in _KIND_OF if len(other) > 3 and step.endswith(other)}
    if (
        not kinds
        or len(steps) != text.count(name)
        or not _STAND_INS.isdisjoint(kinds)
        or ("role" in kinds and kind in _LOOSE)
    ):
        return None
    return str(steps[0]) if kind not in kinds and (f"{noun}s/" in text or _rivals(noun, context)) else None


def _naming(field: Field) -> frozenset[str]:
    """What a field is the name of: `role` for `roleName` and for `role.name`."""
    return field.key.name.core - {"identifier", "database"} or field.key.name.core


def _words_around(field: Field, context: Context) -> set[str]:
    """Those of its value, and of any `type` or `kind` beside it."""
    beside = [
        other.value
        for other in context.fields.named_with({"type", "kind", "category", "class", "tag"})
        if other.parent is field.parent and type(other.value) is str
    ]
    return set[str]().union(*[name_of(text, context.lexicon).concepts for text in [field.value, *beside]])


def _is_beside(name: str, kind: str, context: Context) -> bool:
    """Whether some text of the record gives it that kind, as `roles/x` and "the host x" do."""
    nouns = "|".join(sorted(_NOUNS[kind]))
    pattern = rf"(?:{nouns})s?[/: =-]{{1,2}}{re.escape(name)}|{re.escape(name)} (?:{nouns})"
    return re.search(pattern, context.known.text) is not None


@lru_cache(maxsize=64)
def _kinds(lexicon: Lexicon) -> dict[str, str]:
    return {lexicon.word(noun).concept: kind for noun, kind in _KIND_OF.items()}


@lru_cache(maxsize=2048)
def _words_of(kind: str, lexicon: Lexicon) -> frozenset[str]:
    return frozenset(lexicon.word(noun).concept for noun in _NOUNS[kind])


def kin_of(concept: str, lexicon: Lexicon) -> frozenset[str]:
    """The nouns for the same kind of thing."""
    kind = _kinds(lexicon).get(concept)
    return _words_of(kind, lexicon) if kind else frozenset()


def is_other_kind(noun: str, cited: Cited, context: Context) -> bool:
    """Whether the cited field is the name or id of one kind of thing, and the noun is for another."""
    kinds = _kinds(context.lexicon)
    named = {kinds.get(concept) for concept in cited.name.core - {"guid", "identifier"}}
    if noun not in kinds or len(named) != 1 or None in named or not cited.name.core.isdisjoint(_ANY_KIND):
        return False
    return (
        "application" not in (kinds[noun], *named)
        and noun != "login"
        and not ("person" in named and kinds[noun] in _LOOSE - {"machine"})
    )
