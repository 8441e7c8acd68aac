"""The sentence is plainly about another field: "the source port was 443", citing `dest_port`."""

from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.names import Name, name_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.hidden import Hidden, holds_hidden
from claimledger.validators.record.places import Place
from claimledger.validators.record.presence import truth
from claimledger.validators.record.values import number, same
from claimledger.validators.screen.cited import Cited

_MAX_SIBLINGS: Final = 300


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    rival = _by_role(sentence, cited, context) or _by_name(sentence, cited, context)
    return f"is about {clip(rival.path, 200)}, which is {show(rival.value, 200)}" if rival else None


def roles_said(sentence: Sentence, cited: Cited, context: Context) -> set[tuple[int, int]]:
    """The roles that the sentence gives, by name or by "from" and "to" before the cited value."""
    roles = {
        role
        for at, word in enumerate(sentence.words)
        if word.roles and not sentence.negated[at]
        for role in word.roles.items()
    }
    value = str(cited.value).lower()
    for at, word in enumerate(sentence.words):
        if word.text == value or value.startswith(word.text + "@"):
            lead = [w.text for w in sentence.words[max(0, at - 4) : at] if w.kind == "preposition"][-1:]
            roles |= context.lexicon.leads.get(lead[0], set()) if lead else set()
    return roles


def _by_role(sentence: Sentence, cited: Cited, context: Context) -> Place | None:
    """A field that is the cited one but for its role, when the sentence gives that role and not the cited one's."""
    if not cited.roles and not any(word.roles for word in sentence.words):
        return None
    said = roles_said(sentence, cited, context)
    own_lines = {line for line, _ in cited.roles}
    if not said.isdisjoint(cited.roles):
        said = (
            {
                role
                for role in said
                if role[0] in own_lines and not any(r in cited.roles for r in said if r[0] == role[0])
            }
            if len(own_lines) > 1 and cited.name.roles and cited.name.roles.isdisjoint(said)
            else set()
        )
    # A field without a role, such as `process.name`, is told apart only from one that the sentence names outright.
    wanted = {role for role in said if role[0] in own_lines or role in context.lexicon.marked}
    if not wanted:
        return None
    neutral = {word.concept for word in cited.name.words if not word.roles}
    candidates = (
        context.fields.named_with(neutral or {word.concept for word in sentence.words if word.roles})
        if neutral
        else context.fields.all
    )
    for field in candidates[:2000]:
        if field.hiding or (roles := field.roles).isdisjoint(wanted) or roles == cited.roles:
            continue
        theirs = {word.concept for word in field.name.words if not word.roles}
        if theirs == neutral or (
            theirs
            and theirs - context.lexicon.wrapper == neutral - context.lexicon.wrapper
            and _kind(field.value) == _kind(cited.value)
            and theirs - context.lexicon.wrapper
        ):
            if type(field.value) is not dict and not holds_hidden(field.value):
                if _is_true_too(sentence, cited, field.value):
                    return None
                return field.place(context.view.root)
    return None


def _by_name(sentence: Sentence, cited: Cited, context: Context) -> Place | None:
    """A key beside the cited one, or beside an ancestor, whose own words the sentence uses instead."""
    lexicon, said = context.lexicon, sentence.concepts
    place: Place | None = cited.place
    below: list[str | int] = []
    while place and place.parent and len(below) < 3:
        parent, key = place.parent, place.trail[-1]
        if type(key) is str and len(parent.value) <= _MAX_SIBLINGS:
            own = name_of(key, lexicon)
            for other, value in parent.value.items():
                name = name_of(other, lexicon)
                if (
                    name.core.isdisjoint(said)
                    or other == key
                    or not _is_named_instead(name, own, cited, said, bool(below), context)
                ):
                    continue
                for step in reversed(below):
                    value = value.get(step, Hidden) if type(value) is dict else Hidden
                if value is Hidden or holds_hidden(value) or _kind(value) != _kind(cited.value):
                    continue
                if _states_value(sentence, cited, context) and not _is_true_too(sentence, cited, value):
                    rival = parent.child(other)
                    for step in reversed(below):
                        rival = rival.child(step)
                    return rival
        below.append(key)
        place = parent
    return None


def _is_named_instead(name: Name, own: Name, cited: Cited, said: set[str], is_ancestor: bool, context: Context) -> bool:
    lexicon = context.lexicon
    theirs, ours = name.core - cited.concepts, own.core - name.concepts
    if not theirs or not theirs <= said or not ours.isdisjoint(said) or theirs <= lexicon.general | lexicon.light:
        return False
    if not ours or not name.roles.isdisjoint(own.roles):
        return False
    is_scalar = truth(cited.value) is not None or number(cited.value) is not None
    return is_ancestor or is_scalar or not name.concepts.isdisjoint(own.concepts)


def _kind(value: Any) -> str:
    if truth(value) is not None:
        return "flag"
    if number(value) is not None:
        return "number"
    return "address" if type(value) is str and "@" in value else type(value).__name__


def _states_value(sentence: Sentence, cited: Cited, context: Context) -> bool:
    return _kind(cited.value) in ("flag", "number") or _mentions(sentence, cited.quote or cited.value, context)


def _mentions(sentence: Sentence, value: Any, context: Context) -> bool:
    if type(value) is not str:
        return False
    if value.lower() in sentence.text.lower():
        return True
    concepts = Name(value, context.lexicon).concepts
    return bool(concepts) and concepts <= sentence.concepts


def _is_true_too(sentence: Sentence, cited: Cited, value: Any) -> bool:
    """The other field holds the same, or the sentence gives its value as well."""
    if same(cited.value, value) or (type(value) is str and cited.quote and cited.quote.lower() in value.lower()):
        return True
    text = str(value).lower()
    return (
        (truth(value) is None
        and bool(text)
        and any(word.text == text for word in sentence.words))
        or (len(text) > 5 and text in sentence.text.lower())
    )
