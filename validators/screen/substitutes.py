"""The sentence puts another value of the record where the cited one belongs."""

import re
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import IDENTIFIER, NEGATION
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.cited import Cited, kind_of

_SHAPES: Final = re.compile(
    r"(?P<ip>[0-9]{1,3}(?:\.[0-9]{1,3}){3})(?:[:/][0-9]+)?|(?P<address>\S+@\S+)"
    r"|(?P<program>.*\.(?:exe|dll|bat|ps1|sh|com|scr|msi))|(?P<url>https?://\S+)|(?P<hash>[0-9a-f]{32,64})"
)
_COMPLEMENT: Final = re.compile(
    r"the (?P<subject>[^,;]{2,80}?) (?:is|was) (?:named |called |for )?(?:the )?"
    r"[\"'`“]?(?P<name>[^,;]{3,80}?)[\"'`”]?\.?"
)
_PIECES: Final = re.compile(r"[^\W_]{3,}")


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if not sentence.notable and " is " not in sentence.text and " was " not in sentence.text:
        return None
    text = cited.quote or cited.value
    if type(text) is list and len(text) == 1:
        text = text[0]
    if type(text) is not str or not 2 < len(text) < 300 or (value := text.lower().strip("[]\"' ")) in sentence.lowered:
        return None
    whole = str(cited.value).lower()
    wrong = _like_identifier(sentence, value, whole, cited, context) if sentence.marks & IDENTIFIER else None
    wrong = wrong or _complement(sentence, value, whole, cited, context)
    return f'says "{wrong[:200]}"' if wrong else None


def _shape(text: str) -> str | None:
    return match.lastgroup if (match := _SHAPES.fullmatch(text)) else None


def _like_identifier(sentence: Sentence, value: str, whole: str, cited: Cited, context: Context) -> str | None:
    """An address for an address, or a program for a program, in the cited one's role or as the sentence's point."""
    shape = _shape(value)
    words = sentence.words
    alike = [at for at, word in enumerate(words) if word.kind == "identifier" and shape and _shape(word.text) == shape]
    for at in alike:
        text = words[at].text
        if sentence.negated[at] or sentence.is_hedged(at) or text in whole:
            continue
        given = roles_given(sentence, range(at, at + 1))
        before = words[sentence.clause(at).start : at]
        is_named = bool(before) and before[-1].text in ("is", "was") and cited.name.core <= {w.concept for w in before}
        if cited.kind == kind_of(text) and (is_named or not given.isdisjoint(cited.roles.items())):
            return text
        is_point = len(alike) == 1 and all(word.kind == "punctuation" for word in words[at + 1 :])
        if (
            is_point
            and context.lexicon.groups.comparing.isdisjoint(sentence.concepts)
            and not _is_alluded_to(value, text, sentence)
        ):
            holders = [
                field for field in context.fields.all if type(field.value) is str and text in field.value.lower()
            ]
            if not any(_fits(field, given, sentence, cited) for field in holders):
                return text
    return None


def _complement(sentence: Sentence, value: str, whole: str, cited: Cited, context: Context) -> str | None:
    """As in "the branch was x", citing the branch, when x is what another field holds."""
    if not sentence.lowered.startswith("the ") or sentence.marks & NEGATION:
        return None
    match = _COMPLEMENT.fullmatch(sentence.lowered[:200])
    if not match or (name := match["name"]) in whole or not _is_name(name, sentence, context):
        return None
    if _is_alluded_to(value, name, sentence) or not context.lexicon.groups.comparing.isdisjoint(sentence.concepts):
        return None
    subject = Sentence(match["subject"], context.lexicon)
    holders = context.fields.holding.get(name, [])
    if any(field.hiding or _fits(field, set(), subject, cited) for field in holders):
        return None
    is_about_it = not (subject.concepts & cited.concepts) <= context.lexicon.groups.wrapper
    is_alike = any(field.step == cited.place.trail[-1] for field in holders)
    is_alike = is_alike or any({"name"} <= field.key.name.concepts & cited.name.concepts for field in holders)
    is_code = "id" in cited.name.concepts or "identifier" in cited.name.concepts
    is_same_thing = is_code and any(field.trail[:-1] == cited.place.trail[:-1] for field in holders)
    return name if (is_about_it or is_alike) and not is_same_thing else None


def _is_name(name: str, sentence: Sentence, context: Context) -> bool:
    """A whole value or a part of a path, and not a word that could describe the cited value."""
    if name.replace(" ", "").isalpha() and name in sentence.text:  # in lower case
        is_common = " " in name or context.lexicon.knows(context.lexicon.word(name).stem)
        return not is_common and any("name" in f.key.name.concepts for f in context.fields.holding.get(name, ()))
    text = context.known.text
    return name in text and (name in context.fields.holding or f"/{name}/" in text or f'/{name}"' in text)


def _is_alluded_to(value: str, other: str, sentence: Sentence) -> bool:
    """Whether the sentence calls the cited value by a part of it: "PowerShell" for `powershell.exe`."""
    short = value.replace("\\", "/").rpartition("/")[2].partition("@")[0].removesuffix(".exe")
    if short.replace(".", "").isdigit():
        return False
    pieces = _PIECES.findall(short)
    return short in sentence.lowered.replace(other, "") or (bool(pieces) and all(p in other for p in pieces))


def _fits(holder: Field, given: set[tuple[int, int]], sentence: Sentence, cited: Cited) -> bool:
    """Whether the sentence is better read as a true one about the field that does hold the value."""
    if not (given - cited.roles.items()).isdisjoint(holder.key.roles.items()):
        return True
    groups = sentence.lexicon.groups
    said = sentence.concepts - groups.wrapper - groups.light
    return len(said & holder.key.concepts) > len(said & cited.concepts) or (
        holder.key.name is not cited.name
        and bool(holder.key.name.specific)
        and holder.key.name.core <= said - cited.concepts
    )
