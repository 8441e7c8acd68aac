"""What the screens share that find another field in a sentence than the cited one."""

from typing import Any

from claimledger.validators.context import Context
from claimledger.validators.english.mentions import END
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import Role
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.record.hidden import holds_hidden
from claimledger.validators.record.presence import truth
from claimledger.validators.record.values import same
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.flows import agreement


def may_report(field: Field) -> bool:
    return not field.hiding and type(field.value) is not dict and not holds_hidden(field.value)


def is_true_too(sentence: Sentence, cited: Cited, value: Any) -> bool:
    """The other field holds the same, or the sentence gives its value as well."""
    theirs, ours = str(value).lower(), str(cited.quote or cited.value).lower()
    if theirs == ours or (len(ours) > 3 and ours in theirs) or (cited.kind == "time" and theirs[:16] == ours[:16]):
        return True
    if truth(value) is None and theirs and theirs in sentence.lowered and (len(theirs) > 5 or theirs in sentence.texts):
        return True
    return same(cited.value, value)


def describe(rival: Field, sentence: Sentence, cited: Cited, context: Context) -> str | None:
    """None when the value has its right role after all, as in "the client connected to port 443"."""
    if cited.place.path.lower() in sentence.lowered and not cited.place.path.isalpha():
        return None
    is_id = cited.kind == "address" or cited.key.text.lower().endswith("id") or "id" in sentence.concepts
    if rival.step.lower().endswith("id") and not is_id:
        return None  # "the session was 40 bytes" gives no session's id
    mention = cited.mention_in(sentence)
    if agreement(sentence, cited) or (mention and mention.ends == {cited.key.end} != {rival.key.end}):
        return None
    if mention and mention.ends == {END} and context.lexicon.role("local") in cited.roles.items():
        return None  # what is attacked is usually the local end
    span = sentence.find(str(cited.value).lower()[:200].strip() or "-")
    for line, side in roles_given(sentence, span) | _direction(sentence, span) if span else ():
        if cited.roles.get(line, side) == side != rival.key.roles.get(line, side):
            return None
    return f"is about {clip(rival.place(context.view.root).path, 200)}, which is {show(rival.value, 200)}"


def _direction(sentence: Sentence, span: range) -> set[Role]:
    """Whatever the verb, "wrote to x" makes x an end, and "x contacted it" a start."""
    before, after = sentence.texts[span.start - 1 : span.start], sentence.texts[span.stop : span.stop + 1]
    if before == ["to"]:
        return {sentence.lexicon.role("destination")}
    is_start = before in (["from"], ["by"]) or (not before and "".join(after).endswith("ed"))
    return {sentence.lexicon.role("source")} if is_start else set()
