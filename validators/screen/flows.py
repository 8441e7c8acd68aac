"""An amount of traffic is said to go the other way: "the server sent back 347 bytes", citing the request's size."""

from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.screen.cited import Cited

_ASKING: Final = frozenset({"request", "toserver", "cs"})
_ANSWERING: Final = frozenset({"response", "toclient", "sc"})
_AMOUNTS: Final = frozenset({"byte", "size", "length", "packet"})


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    return "has it go the other way" if agreement(sentence, cited) is False else None


def is_outward(names: frozenset[str]) -> bool | None:
    """Whether a field measures what the client sent, or what it got back. None if its name does not say."""
    is_request = not _ASKING.isdisjoint(names)
    return is_request if is_request == _ANSWERING.isdisjoint(names) else None


def agreement(sentence: Sentence, cited: Cited) -> bool | None:
    """Whether the sentence and the field have it go the same way. None if either does not say."""
    names = cited.name.concepts
    if _AMOUNTS.isdisjoint(names) or not sentence.quantities or (is_request := is_outward(names)) is None:
        return None
    is_answer = not is_request
    groups, start = sentence.lexicon.groups, sentence.quantities[0].start
    clause = [sentence.words[at].concept for at in sentence.clause(start)]
    lead = [word.concept for word in sentence.words[:start] if word.kind == "content"]
    if not groups.answering.isdisjoint(clause):
        return is_answer
    if lead[-1:] in (["send"], ["upload"]) and lead[:-1] and lead[-2] in groups.starter | groups.ender:
        return is_answer == (lead[-2] in groups.ender)
    return None
