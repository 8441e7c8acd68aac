"""The faults that can be planted. Each returns the keys of a claim to change, or None where it does not fit.

They share no logic with the checks. A new value is one that the record nowhere holds, so that it is surely false.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from claimledger.schemas.verdict import Claim
from claimledger.validators import Procedure
from claimledger.validators.harness.task import Task, folded, plain_text

Change = dict[str, Any] | None

_AUXILIARY = re.compile(r"\b(is|are|was|were)\b( not\b)?")
_OTHER_NEGATION = re.compile(r"\b(no|never|none|nothing|without|neither|rather|but|so|and|which|that)\b|n['’]t|[,;]")
_NO_VALUE = {"", "false", "none", "null", "no", "n/a", "na", "unknown", "0", "-", "[]", "{}"}


@dataclass(frozen=True)
class Seed:
    """What a fault may know of the record."""

    text: str
    shown_texts: list[str]

    @classmethod
    def of(cls, procedure: Procedure, task: Task) -> "Seed":
        texts = [each for each in procedure.view(task.record).values() if isinstance(each, str)]
        return cls(folded(plain_text(task.record)), [each for each in texts if 3 < len(each) < 80])

    def lacking(self, make: Callable[[int], str]) -> str:
        """The first of `make(1)`, `make(2)`, ... that the record does not hold."""
        number = 1
        while folded(make(number)) in self.text:
            number += 1
        return make(number)


def wrong_value(claim: Claim, seed: Seed) -> Change:
    value = _scalar(claim)
    if isinstance(value, bool):
        return {"field": claim.path, "value": not value}
    if isinstance(value, int):
        return {"value": int(seed.lacking(lambda step: str(value + step)))}
    if isinstance(value, str) and value.strip():
        return {"value": seed.lacking(lambda step: f"{value.strip()}-{step + 1}")}
    return None


def borrowed_value(claim: Claim, seed: Seed) -> Change:
    """Another field's true value."""
    value = _scalar(claim)
    if not isinstance(value, str):
        return None
    others = (each for each in seed.shown_texts if each[0].isalpha() and folded(each) != folded(value))
    return next(({"field": claim.path, "value": each} for each in others), None)


def invented_field(claim: Claim, seed: Seed) -> Change:
    if claim.form == "absent":
        return None
    return {"field": f"{claim.path}_{seed.lacking(lambda step: f'confirmed{step}')}"}


def altered_quote(claim: Claim, seed: Seed) -> Change:
    if claim.form != "quote":
        return None
    quote = json.loads(claim.cited or '""')
    return {"quote": seed.lacking(lambda step: f"{quote} {'again ' * step}".strip())}


def false_denial(claim: Claim, seed: Seed) -> Change:
    return {"claim": f"There is no {_subject(claim)}.", "absent": claim.path} if _present(claim) else None


def false_denial_in_prose(claim: Claim, seed: Seed) -> Change:
    return {"claim": f"There is no {_subject(claim)}."} if _present(claim) else None


def invented_literal(claim: Claim, seed: Seed) -> Change:
    if not claim.claim or claim.form == "absent":
        return None
    return {"claim": f"{claim.claim.rstrip('. ')}, seen from {seed.lacking(lambda step: f'host{step}.example.net')}."}


def changed_number(claim: Claim, seed: Seed) -> Change:
    """The sentence gives another number than the one that it cites."""
    number = str(_scalar(claim))
    if not (claim.claim and number.isascii() and number.isdigit()):
        return None
    other = seed.lacking(lambda step: str(int(number) * 3 + step))
    sentence = re.sub(rf"(?<![\w.,:-]){number}(?![\w-]|[.,:]\d)", other, claim.claim)
    return {"claim": sentence} if sentence != claim.claim else None


def negated_sentence(claim: Claim, seed: Seed) -> Change:
    """Only a sentence of one clause, whose negation is surely its opposite."""
    sentence = claim.claim or ""
    verbs = list(_AUXILIARY.finditer(sentence))
    if _scalar(claim) is None or len(verbs) != 1 or _OTHER_NEGATION.search(sentence.lower()):
        return None
    return {"claim": _AUXILIARY.sub(r"\1" if verbs[0].group(2) else r"\1 not", sentence)}


def _scalar(claim: Claim) -> object:
    """The value that a claim cites whole, unless its path stands for several places."""
    value = json.loads(claim.recorded or "null") if claim.form == "value" else None
    return None if isinstance(value, list | dict) or "[*]" in (claim.path or "") else value


def _present(claim: Claim) -> bool:
    value = _scalar(claim)
    return isinstance(value, str) and folded(value) not in _NO_VALUE and bool(_subject(claim))


def _subject(claim: Claim) -> str:
    """The field's name in words."""
    names = re.findall(r"[^\W\d][\w -]*", claim.path or "")
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", names[-1]).lower().strip() if names else ""


Fault = Callable[[Claim, Seed], Change]

CLAIM_FAULTS: dict[str, Fault] = {
    fault.__name__: fault for fault in (wrong_value, borrowed_value, invented_field, altered_quote, false_denial)
}
SENTENCE_FAULTS: dict[str, Fault] = {
    fault.__name__: fault for fault in (false_denial_in_prose, invented_literal, changed_number, negated_sentence)
}
ANSWER_FAULTS: dict[str, Callable[[dict[str, Any]], str]] = {
    "cut_off": lambda answer: json.dumps(answer)[:-3],
    "no_claims": lambda answer: json.dumps(answer | {"claims": []}),
    "off_vocabulary": lambda answer: json.dumps(answer | {"verdict": f"Probably {answer['verdict']}, or not"}),
}
