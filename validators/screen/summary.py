"""A sentence says the opposite of a flag, a state or an outcome that it does not itself cite."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import STATE
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.record.presence import truth
from claimledger.validators.screen import polarity, states
from claimledger.validators.screen.cited import Cited

_MAX_FIELDS: Final = 500
_HTTP_FAILURES: Final = frozenset(map(str, range(400, 600)))
_FLAG_TEXTS: Final = frozenset({"true", "false", "True", "False", "TRUE", "FALSE"})


def contradiction(sentence: Sentence, context: Context, cited: Cited | None = None) -> str | None:
    said = sentence.concepts - cited.name.specific if cited else sentence.concepts
    named = [field for field in context.fields.coded[:_MAX_FIELDS] if not field.key.name.specific.isdisjoint(said)]
    named = named if any(_is_prominent(field, context) for field in named) else []
    field = (_opposed_flag(sentence, named, context) or _opposed_state(sentence, named)) if named else None
    field = field or (None if cited else _opposed_outcome(sentence, context))
    if field and _is_prominent(field, context):
        return f"says the opposite of {clip(field.place(context.view.root).path, 200)} = {show(field.value, 100)}"
    return None


def _is_prominent(field: Field, context: Context) -> bool:
    """One that is cited, or near the top. A deeper one is about a part, of which the sentence may not be speaking."""
    return len(trail := field.trail) <= 2 or trail in context.cited_trails


def _opposed_state(sentence: Sentence, named: list[Field]) -> Field | None:
    """A clause that names a field and gives it another outcome: "SPF passed", when `spf` is "fail"."""
    for field in named if sentence.marks & STATE else ():
        specific = field.key.name.specific
        if not specific or not specific <= sentence.concepts or not (value := _outcome_in(field, sentence)):
            continue
        if any(other.hiding or other.value != field.value for other in named if other.key.name.specific == specific):
            continue
        spans = {sentence.clause(at) for at in sentence.positions(specific) if not sentence.is_hedged(at)}
        clauses = [Sentence(" ".join(sentence.texts[span.start : span.stop]), sentence.lexicon) for span in spans]
        opinions = {states.opinion(clause, value, specific) for clause in clauses if specific <= clause.concepts}
        if opinions - {None} == {False}:
            return field
    return None


def _outcome_in(field: Field, sentence: Sentence) -> Sentence | None:
    if type(field.value) is not str:
        return None
    value = states.read_text(field.value, sentence.lexicon)
    return value if len(value.words) <= 2 and not sentence.lexicon.groups.outcome.isdisjoint(value.concepts) else None


def _opposed_flag(sentence: Sentence, named: list[Field], context: Context) -> Field | None:
    """Fields of one name must agree, since the sentence may mean any of them."""
    alike: dict[frozenset[str], list[Field]] = {}
    for field in named:
        is_flag = type(field.value) is bool or (type(field.value) is str and field.value in _FLAG_TEXTS)
        if is_flag and not field.key.name.specific.isdisjoint(sentence.concepts):
            alike.setdefault(field.key.name.specific, []).append(field)
    for specific, fields in list(alike.items())[:_MAX_FIELDS]:
        field, flag = fields[0], bool(truth(fields[0].value))
        trails = {other.trail for other in fields}
        if any(other.hiding or truth(other.value) != flag for other in fields) or trails & context.denied:
            continue
        is_plain = not trails.isdisjoint(context.cited_trails) or _is_stated(specific, sentence)
        if _describes_another_thing(field, sentence):
            continue
        if is_plain and polarity.opposes(sentence, field.key.name, flag, strictly=True):
            return field
        if _opposes_in_clause(field, flag, sentence):
            return field
    return None


def _describes_another_thing(field: Field, sentence: Sentence) -> bool:
    """The phrase "an internal address" does not speak to `connection.is_internal`."""
    name, words = field.key.name, sentence.words
    if len(name.words) != 1 or not name.words[0].name_roles:
        return False
    known = field.key.concepts | sentence.lexicon.groups.general
    nouns = [words[at + 1 : at + 2] for at in sentence.positions(name.concepts)]
    return all(noun and noun[0].kind == "content" and noun[0].concept not in known for noun in nouns)


def _opposes_in_clause(field: Field, flag: bool, sentence: Sentence) -> bool:
    """For a flag with an outcome in its name: "passed SPF but failed DKIM", when `dkim_pass` is true."""
    name, groups = field.key.name, sentence.lexicon.groups
    subject = name.core - groups.outcome
    if len(subject) != 1 or subject == name.core or not subject.isdisjoint(groups.general):
        return False
    spans = [sentence.clause(at) for at in sentence.positions(subject)]
    if len(spans) != 1:
        return False
    clause = Sentence(" ".join(sentence.texts[spans[0].start : spans[0].stop]), sentence.lexicon)
    return not groups.outcome.isdisjoint(clause.concepts) and polarity.opposes(clause, name, flag, strictly=True)


def _is_stated(specific: frozenset[str], sentence: Sentence) -> bool:
    """Whether one clause says the name's words of something: "the sign-in was interactive"."""
    words = sentence.words
    for at in sentence.positions(specific) if specific <= sentence.concepts else ():
        if any(word.kind == "auxiliary" for word in words[max(0, at - 2) : at]):
            span = sentence.clause(at)
            is_predicate = at + 1 == span.stop or words[at].text.endswith("ed")
            if is_predicate and specific <= {word.concept for word in words[span.start : span.stop]}:
                return True
    return False


def _opposed_outcome(sentence: Sentence, context: Context) -> Field | None:
    groups = context.lexicon.groups
    codes = [field.value for field in context.fields.named_with({"status"}) if not field.hiding]
    if any(type(code) in (int, str) and str(code) in _HTTP_FAILURES for code in codes):
        return None  # "Success" beside a 403 says only that the call was handled
    opposed = None
    for field in context.fields.coded[:_MAX_FIELDS] if sentence.marks & STATE else ():
        if not groups.verdict.isdisjoint(field.key.name.concepts) and (value := _outcome_in(field, sentence)):
            agrees = states.opinion(sentence, value, frozenset())
            if agrees or field.hiding:
                return None
            if agrees is False and _is_told(sentence, value):
                opposed = opposed or field
    return opposed


def _is_told(sentence: Sentence, recorded: Sentence) -> bool:
    """Whether the other outcome is told as what happened: not so in "the grant" or "is denied all access"."""
    texts, is_adverse = sentence.texts, any(1 in word.states.values() for word in recorded.words)
    return any(
        texts[at].endswith(("ed", "ly"))
        and texts[at + 1 : at + 2] not in (["all"], ["any"], ["access"])
        and texts[at - 1 : at] != ["those"]
        for at in sentence.marked(STATE)
        if sentence.words[at].concept in sentence.lexicon.groups.outcome
        and ((1 in sentence.words[at].states.values()) != sentence.negated[at]) != is_adverse
    )
