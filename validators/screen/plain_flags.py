"""The plainest ways to oppose a flag, whatever the sentence's other words: no "no" at all, or one aimed at its name."""

from typing import Final

from claimledger.validators.english.groups import Groups
from claimledger.validators.english.lists import GRAMMAR
from claimledger.validators.english.names import Name
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.english.words import HEDGE, NEGATION, Word

_LACKING: Final = GRAMMAR["lacking"]
_NEEDING: Final = frozenset({"must", "need", "needs"})


def plainly_opposes(sentence: Sentence, name: Name, flag: bool) -> bool:
    groups = sentence.lexicon.groups
    words = [word for word in name.words if word.kind == "content" and word.concept in name.core]
    if name.negative or any(word.concept in groups.off or word.concept in groups.modifier for word in words):
        return False
    telling = [word for word in words if word.concept not in groups.switch | groups.permitting | {"need"}] or words
    telling = [word for word in telling if word.concept not in groups.general] or telling
    echoes = [at for at, said in enumerate(sentence.words) if any(_echoes(said, word, sentence) for word in telling)]
    echoed = [word for word in telling if any(_echoes(sentence.words[at], word, sentence) for at in echoes)]
    unsaid = [word for word in telling if word not in echoed]
    if not echoed or len(unsaid) > len(echoed) or (len(unsaid) == len(echoed) and telling[-1] in unsaid):
        return False
    if any(word.states and word.concept not in GRAMMAR["weak_state"] for word in unsaid):
        return False  # "it was remediated" does not speak to `autoRemediated`
    others = [word for word in sentence.words if not any(_echoes(word, own, sentence) for own in echoed)]
    if flag:
        return _is_turned(sentence, echoes, others)
    return not sentence.marks & NEGATION and not any(may_say_no(word, words, groups) for word in others)


def _echoes(said: Word, word: Word, sentence: Sentence) -> bool:
    """The same word, a paraphrase, or another form of it: "notification" for `notified`."""
    if said.kind != "content":
        return False
    if said.concept == word.concept or said.concept in sentence.lexicon.paraphrases.get(word.concept, ()):
        return True
    shared = max(5, min(len(said.stem), len(word.stem)) - 2)
    return len(said.stem) >= 5 and said.stem[:shared] == word.stem[:shared] and not said.states


def may_say_no(word: Word, name: list[Word], groups: Groups) -> bool:
    """Whether a word, though no negator, could turn what a sentence says of `name`."""
    if word.marks & HEDGE:
        return word.text not in _NEEDING and word.text != "can"
    if word.text in _LACKING or word.kind in ("quotation", "boundary", "number") or word.concept in ("try", "attempt"):
        return word.text != "out"
    opposed = any(word.states.get(line, side) != side for own in name for line, side in own.states.items())
    return opposed or word.concept in groups.turning or word.concept in groups.stopping or word.concept in groups.off


def _is_turned(sentence: Sentence, echoes: list[int], others: list[Word]) -> bool:
    """One clause, and one "no" in it: a negator over the name's words, or a word such as "off" or "declined"."""
    if sentence.marks & HEDGE or any(word.kind in ("boundary", "quotation") or word.text == "," for word in others):
        return False
    negators = [word for word in others if word.kind == "negator" or word.negative]
    turning = [word for word in others if word.concept in sentence.lexicon.groups.turning]
    if len(negators) + len(turning) != 1:
        return False
    if turning:
        return all(sentence.words[at].states.keys().isdisjoint(turning[0].states) for at in echoes)
    is_plain = negators[0].text in ("no", "not", "never", "none") and not any(1 in w.states.values() for w in others)
    return is_plain and sentence.negated[echoes[-1]]
