"""The sentence is plainly about another field: "the source port was 443", citing `dest_port`."""

import re
from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.lexicon import Role
from claimledger.validators.english.names import Name
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.record.hidden import holds_hidden
from claimledger.validators.record.presence import truth
from claimledger.validators.record.values import from_epoch, number, same
from claimledger.validators.screen.cited import Cited

_IP: Final = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
_DATE: Final = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_MAX_RIVALS: Final = 300


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    rival = _by_role(sentence, cited, context) or _by_name(sentence, cited, context)
    if rival and not _has_its_role(sentence, cited, rival, context):
        return f"is about {clip(rival.place(context.view.root).path, 200)}, which is {show(rival.value, 200)}"
    return None


def _has_its_role(sentence: Sentence, cited: Cited, rival: Field, context: Context) -> bool:
    """ "The client connected to port 443" names the client, but gives the port to the other side."""
    span = sentence.find(str(cited.value).lower()[:200].strip() or "-", context.lexicon)
    given = roles_given(sentence, span, context.lexicon) if span else set()
    return any(cited.roles.get(line, side) == side != rival.roles.get(line, side) for line, side in given)


def kind_of(value: Any) -> str:
    """Only values of one kind can be mistaken for each other."""
    if truth(value) is not None:
        return "flag"
    if type(value) is str and not value[:1].isdigit():
        return "address" if "@" in value and " " not in value else "str"
    if (amount := number(value)) is not None:
        return "time" if from_epoch(amount) else "number"
    if type(value) is str:
        return "ip" if _IP.fullmatch(value) else "time" if _DATE.match(value) else "address" if "@" in value else "str"
    return type(value).__name__


def _by_role(sentence: Sentence, cited: Cited, context: Context) -> Field | None:
    """A field that is the cited one but for its role, when the sentence gives that role and not the cited one's."""
    said = {
        role for at, w in enumerate(sentence.words) if w.roles and not sentence.negated[at] for role in w.roles.items()
    }
    lexicon = context.lexicon
    if cited.roles and (unspoken := _left_unsaid(sentence, cited, said, context)):
        said.add(lexicon.role(unspoken))
    if not said:
        return None
    marked = {lexicon.role("parent"), lexicon.role("old")}
    own = set(cited.roles.items())
    # A field without a role, such as `process.name`, is told apart only from one whose role is always marked.
    wanted = {r for r in said - own if r[0] in cited.roles or r in marked} - _lines_of(said & own, said)
    wanted -= _named_by_value(sentence, cited, context)
    if not wanted:
        return None
    neutral = cited.name.neutral
    candidates = context.fields.named_with(neutral) if neutral else context.fields.all
    wrapper, kind = lexicon.groups.wrapper, kind_of(cited.value)
    rivals = []
    for field in candidates[: 10 * _MAX_RIVALS]:
        has_role = not wanted.isdisjoint(field.roles.items())
        is_unmarked = any(line not in field.roles and (line, cited.roles.get(line)) in marked for line, _ in wanted)
        if not (has_role or is_unmarked) or not _may_report(field):
            continue
        if any(
            cited.name.roles.get(line) != side
            for line, side in field.name.roles.items()
            if (line, side) not in wanted and kind != "time"
        ):
            continue
        theirs = field.name.neutral
        alike = kind_of(field.value) == kind and (
            kind == "time" or (bool(theirs - wrapper) and theirs - wrapper == neutral - wrapper)
        )
        if theirs == neutral or alike or (field.steps[-1] == cited.place.trail[-1] and kind_of(field.value) == kind):
            if _is_true_too(sentence, cited, field.value):
                return None
            rivals.append(field)
    return rivals[0] if rivals else None


def _left_unsaid(sentence: Sentence, cited: Cited, said: set[Role], context: Context) -> str | None:
    """A sentence about a parent or a former value says so. "The process is x" and "the role is x" do not."""
    lexicon, own = context.lexicon, cited.roles.items()
    texts = [word.text for word in sentence.words]
    if lexicon.role("parent") in own and "process" in texts and sentence.concepts.isdisjoint(lexicon.groups.spawning):
        is_plain = not {"from", "by", "under", "its", "above", "behind", "created", "caller", "calling"}.intersection(
            texts
        )
        return "child" if is_plain and lexicon.role("parent") not in said else None
    if (
        lexicon.role("old") in own
        and "is" in texts
        and lexicon.role("old") not in said
        and "negator" not in sentence.kinds
    ):
        is_present = not any(text.endswith("ed") or text in ("was", "were", "had", "from", "until") for text in texts)
        return "new" if is_present else None
    return None


def _lines_of(agreeing: set[Role], said: set[Role]) -> set[Role]:
    lines = {line for line, _ in agreeing}
    return {role for role in said if role[0] in lines}


def _named_by_value(sentence: Sentence, cited: Cited, context: Context) -> set[Role]:
    """In "the previous severity was high", citing "high", the value is no role."""
    text = cited.quote or cited.value
    return set(Name(text, context.lexicon).roles.items()) if type(text) is str else set()


def _by_name(sentence: Sentence, cited: Cited, context: Context) -> Field | None:
    """A like field whose own words the sentence uses, while it uses none that are the cited field's own."""
    groups = context.lexicon.groups
    said = sentence.concepts - cited.concepts - groups.light - groups.wrapper
    fields = context.fields
    candidates = fields.named_with(cited.name.concepts - groups.wrapper or cited.name.concepts) + fields.named_with(
        said
    )
    kind = kind_of(cited.value)
    found = None
    for field in candidates[:_MAX_RIVALS]:
        theirs = field.concepts - cited.concepts - groups.wrapper
        if theirs.isdisjoint(said) or kind_of(field.value) != kind or not _may_report(field):
            continue
        ours = cited.concepts - field.concepts - groups.wrapper
        if (
            not ours
            or not ours.isdisjoint(sentence.concepts)
            or not _is_counterpart(field, cited, theirs, said, kind, context)
        ):
            continue
        if not _states_value(sentence, cited, kind, context) or _is_true_too(sentence, cited, field.value):
            return None
        if not any(cited.roles.get(line) == side for line, side in field.name.roles.items()):
            found = found or field
    return found


def _is_counterpart(
    field: Field, cited: Cited, theirs: frozenset[str], said: set[str], kind: str, context: Context
) -> bool:
    groups = context.lexicon.groups
    if type(cited.value) is str:
        said = said - Name(cited.quote or cited.value, context.lexicon).concepts
    specific = theirs - groups.general
    shares_word = not field.name.core.isdisjoint(cited.name.core)
    if field.name.core == cited.name.core and field.name.concepts == cited.name.concepts:  # under another parent
        return bool(specific) and specific <= said
    own = field.name.core - cited.concepts
    if not own or not (own - groups.general or own) <= said:
        return False
    is_beside = field.place(context.view.root).trail[:-1] == cited.place.trail[:-1]
    if own <= groups.general:
        return is_beside and shares_word
    if kind in ("flag", "number", "time"):
        return is_beside or shares_word
    return (
        (shares_word
        and (is_beside or kind != "str"))
        or (is_beside and not field.name.concepts.isdisjoint(cited.name.concepts))
    )


def _may_report(field: Field) -> bool:
    return not field.hiding and type(field.value) is not dict and not holds_hidden(field.value)


def _states_value(sentence: Sentence, cited: Cited, kind: str, context: Context) -> bool:
    value = cited.quote or cited.value
    if kind in ("flag", "number", "time"):
        return True
    if type(value) is not str:
        return False
    if value.lower() in sentence.text.lower():
        return True
    concepts = Name(value, context.lexicon).concepts
    return bool(concepts) and concepts <= sentence.concepts


def _is_true_too(sentence: Sentence, cited: Cited, value: Any) -> bool:
    """The other field holds the same, or the sentence gives its value as well."""
    text, ours = str(value).lower(), str(cited.quote or cited.value).lower()
    if (
        same(cited.value, value)
        or (len(ours) > 3 and ours in text)
        or (kind_of(value) == "time" and text[:16] == ours[:16])
    ):
        return True
    if truth(value) is not None or not text:
        return False
    return any(word.text == text for word in sentence.words) or (len(text) > 5 and text in sentence.text.lower())
