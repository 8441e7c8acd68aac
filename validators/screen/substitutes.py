"""The sentence puts another address of the record where the cited one belongs."""

from claimledger.validators.context import Context
from claimledger.validators.english.parts import roles_given
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import IDENTIFIER
from claimledger.validators.screen.cited import Cited, kind_of


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if not sentence.marks & IDENTIFIER or type(cited.value) is not str or cited.value.lower() in sentence.lowered:
        return None
    kind = cited.kind
    for at, word in enumerate(sentence.words):
        if (
            word.kind != "identifier"
            or kind_of(word.text) != kind
            or sentence.negated[at]
            or word.text in cited.value.lower()
        ):
            continue
        given = roles_given(sentence, range(at, at + 1))
        before = sentence.words[sentence.clause(at).start : at]
        is_named = bool(before) and before[-1].text in ("is", "was") and cited.name.core <= {w.concept for w in before}
        if is_named or not given.isdisjoint(cited.roles.items()):
            return f'says "{word.text[:200]}"'
    return None
