"""The sentence names another country than the cited one."""

import re
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english import lists
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import NEGATION
from claimledger.validators.screen.cited import Cited

_NAMES: Final = lists.named("countries")
_CODES: Final = {name.lower(): code for code, names in _NAMES.items() for name in (code, *names)}
_COUNTRY: Final = re.compile(rf"\b(?:{'|'.join(sorted(name for names in _NAMES.values() for name in names))})\b")


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if "country" not in cited.name.concepts or type(cited.value) is not str:
        return None
    code = _CODES.get(cited.value.lower())
    named = _COUNTRY.findall(sentence.text)
    if not code or not named or any(_CODES[name.lower()] == code for name in named):
        return None
    is_contrast = sentence.marks & NEGATION or not sentence.concepts.isdisjoint({"outside", "abroad", "far", "usual"})
    return None if is_contrast or cited.value in sentence.text else f'says "{named[0]}"'
