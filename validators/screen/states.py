"""The sentence names another state than the cited text: "was allowed", citing `BLOCK`."""

from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.lexicon import Lexicon, Word
from claimledger.validators.english.names import Name
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.polarity import OPPOSITE, stances

_LONGEST: Final = 120


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    text: Any = cited.quote or cited.value
    if type(text) is list and len(text) == 1:
        text = text[0]
    if type(text) is not str or len(text) > _LONGEST or "@" in text:
        return None
    if "negator" not in sentence.kinds and not any(word.states or word.alternatives for word in sentence.words):
        return None
    lowered = sentence.text.lower()
    repeats = text.lower() in lowered
    if repeats and "negator" not in sentence.kinds and not any(word.negative for word in sentence.words):
        return None
    name = Name(text, context.lexicon)
    if _opposes(sentence, name, text, cited, context.lexicon):
        return OPPOSITE
    for word in name.words:
        if (
            word.alternatives
            and not name.negative
            and len(name.words) <= 4
            and (other := _alternative(sentence, word, name, cited))
        ):
            return f'says "{other.text}"'
    return None


def _opposes(sentence: Sentence, name: Name, text: str, cited: Cited, lexicon: Lexicon) -> bool:
    words = [word for word in name.words if word.states and word.concept not in lexicon.event]
    if not words and len(name.words) == 1 and name.words[0].kind == "content" and text.replace("_", "").isalpha():
        words = name.words
    words = words or [word for word in name.words if word.states and len(name.words) <= 2]
    if name.negative and len(name.words) > 3:
        return False
    opinions = [stances(sentence, word, not name.negative) for word in words]
    return any(opinions) and all(True not in opinion for opinion in opinions)


def _alternative(sentence: Sentence, word: Word, name: Name, cited: Cited) -> Word | None:
    other = None
    for at, candidate in enumerate(sentence.words):
        for line in word.alternatives.keys() & candidate.alternatives.keys():
            if candidate.alternatives[line] == word.alternatives[line] or candidate.concept in name.concepts:
                return None
            if not sentence.negated[at] and not sentence.is_hedged(at) and candidate.concept not in cited.concepts:
                other = candidate
    return other
