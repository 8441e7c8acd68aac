"""The cited value is put at the wrong end of what happened: "the probed server is x", citing the client's address."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.mentions import END, START, Mention
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.record.fields import Field
from claimledger.validators.record.values import number
from claimledger.validators.screen.cited import Cited, kind_of
from claimledger.validators.screen.rivals import describe, may_report

_MAX_FIELDS: Final = 500
_WRONG: Final = {START: "makes it the one who acts", END: "makes it the one acted on"}


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    own = cited.key.end
    if own is None and cited.kind not in ("ip", "address") and not cited.key.is_plain_user:
        return None
    if not (mention := cited.mention_in(sentence)):
        return None
    ends = mention.ends or _by_noun(mention, cited, context)
    if len(ends) != 1 or own in ends:
        return None
    (said,) = ends
    value = cited.spelling
    shown = [field for field in context.fields.all[:_MAX_FIELDS] if may_report(field)]
    if any(_may_be_at(said, field) and _holds(field, value) for field in shown):
        return None  # it is at both ends, as when someone changes their own account
    if own is not None:
        return _WRONG[said]
    if not mention.ends or (sentence.concepts & cited.name.specific) - {"ip"}:
        return None
    if cited.key.is_plain_user:
        is_victim = not sentence.concepts.isdisjoint({"target", "impersonate", "attack", "lock out"})
        return _WRONG[said] if said == END and not is_victim and _did_it(cited, shown, value) else None
    if said == START and cited.name.core <= {"ip"} and cited.key.concepts <= context.lexicon.groups.wrapper | {"ip"}:
        return None  # an event's plain address is where it came from
    for field in shown:
        is_alike = kind_of(_first(field)) == cited.kind and not _holds(field, value)
        if is_alike and (field.key.end == said or (said == START and field.key.is_plain_user)):
            return describe(field, sentence, cited, context)
    return None


def _did_it(cited: Cited, shown: list[Field], value: str) -> bool:
    """A plain user is the one who acted, unless the record names another who did."""
    others = (field for field in shown if field.key.end == START and not _holds(field, value))
    return not any(kind_of(field.value) == cited.kind for field in others)


def _may_be_at(end: int, field: Field) -> bool:
    return field.key.end == end or (field.key.is_plain_user if end == START else "own" in field.key.concepts)


def _first(field: Field) -> object:
    return field.value[0] if type(field.value) is list and field.value else field.value


def _holds(field: Field, value: str) -> bool:
    members = field.value if type(field.value) is list else [field.value]
    texts = [str(member).lower() for member in members[:_MAX_FIELDS] if type(member) in (str, int)]
    return value in texts or (len(value) > 6 and any(value in text and len(text) < 150 for text in texts))


def _by_noun(mention: Mention, cited: Cited, context: Context) -> set[int]:
    """The first noun that has an end speaks for the rest: a "source server" is a source."""
    groups = context.lexicon.groups
    for noun in mention.nouns:
        if noun.concept in groups.starter or noun.concept in groups.ender:
            if noun.concept in cited.concepts or (noun.concept in ("client", "server") and _is_reply(context)):
                break
            return {START if noun.concept in groups.starter else END}
    is_new = [noun.text for noun in mention.nouns[:1]] == ["new"] and cited.kind == "address"
    return {END} if is_new and mention.is_defined and "new" not in cited.concepts else set()


def _is_reply(context: Context) -> bool:
    """A packet from a low port to a high one is the server's, so its source is not the client."""
    ports = {field.key.end: number(field.value) for field in context.fields.named_with({"port"}) if not field.hiding}
    source, destination = ports.get(START), ports.get(END)
    return source is not None and destination is not None and source < destination
