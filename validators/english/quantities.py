"""The numbers in a sentence, with their units and comparisons."""

from typing import Final

from claimledger.validators.english.quantity import UNITS, Quantity, unit_of
from claimledger.validators.english.words import ENDS_CLAUSE, Word

_SMALL: Final = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS: Final = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINAL: Final = "first second third fourth fifth sixth seventh eighth ninth tenth"
CARDINALS: Final = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
_ORDINALS: Final = {word: n + 1 for n, word in enumerate(_ORDINAL.split())}
_TIMES: Final = {"once": 1, "twice": 2, "thrice": 3, "a single": 1}
_SCALES: Final = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "billion": 10**9}
_VAGUE: Final = {"dozens": 20, "hundreds": 150, "thousands": 1500, "millions": 1.5e6, "multiple": 2, "several": 2}
_VAGUE.update(dict.fromkeys(["repeatedly", "repeated", "many", "numerous"], 2))
_NUMBER_WORDS: Final = frozenset({*CARDINALS, *_ORDINALS, *_TIMES, *_SCALES, *_VAGUE}) - {"k"}
QUANTITY_WORDS: Final = _NUMBER_WORDS | {
    "second",
    "minute",
    "hour",
    "day",
    "week",
    "month",
    "year",
    "kilobyte",
    "megabyte",
    "gigabyte",
}
_BEFORE: Final = {
    **dict.fromkeys(["more than", "greater than", "higher than", "larger than", "longer than", "bigger than"], ">"),
    **dict.fromkeys(["over", "above", "exceeds", "exceeded", "exceeding", "exceed", "older than", "beyond", ">"], ">"),
    **dict.fromkeys(["less than", "fewer than", "lower than", "smaller than", "shorter than", "under", "below"], "<"),
    **dict.fromkeys(["about", "around", "roughly", "approximately", "nearly", "almost", "some", "close to"], "~"),
    "at least": ">=",
    "at most": "<=",
    "up to": "<=",
    "within": "<=",
    "excess of": ">",
    "upwards of": ">=",
}
_LEADS: Final = frozenset({"half", "only", "just", *(phrase.split()[-1] for phrase in _BEFORE)}) - {"to", "of"}
_COMPARES: Final = _LEADS | {
    "up",
    "close",
    "excess",
    "upwards",
    "out",
    "no",
    "not",
    "never",
    "rather than",
    "instead of",
}
_AFTER: Final = {"more": ">=", "higher": ">=", "above": ">=", "fewer": "<=", "less": "<=", "lower": "<=", "below": "<="}
_OPPOSITE: Final = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "!=", "~": "!="}


def quantities_in(words: list[Word], starts: list[int]) -> list[Quantity]:
    found: list[Quantity] = []
    for at in starts:
        if (not found or at >= found[-1].end) and (quantity := _read(words, at)):
            _compare(quantity, words)
            _label(quantity, words)
            if found and at - found[-1].end == 1 and words[at - 1].text in ("and", "to"):
                _make_range(found[-1], quantity, words)
            found.append(quantity)
    return found


def _read(words: list[Word], at: int) -> Quantity | None:
    text = words[at].text
    quantity = Quantity(1, at, at + 1, text, form="words")
    if words[at].kind == "number":
        digits = text.replace(",", "")
        if len(digits) > 15 or (digits[0] == "0" and digits[1:2].isdigit()):
            return None
        quantity.amount, quantity.form = float(digits), "digits"
        quantity.step = 10.0 ** -len(digits.partition(".")[2])
    elif text in CARDINALS:
        quantity.amount = CARDINALS[text]
    elif (
        text in UNITS
        and at > 1
        and words[at - 1].text in ("a", "an")
        and words[at - 2].text in _LEADS | {"for", "after"}
    ):
        quantity.end = at  # "under an hour"
    elif text not in _NUMBER_WORDS:
        return None
    elif text in _SCALES:
        quantity.end = at
    else:
        quantity.form = "ordinal" if text in _ORDINALS else "times" if text in _TIMES else "vague"
        quantity.amount = (_ORDINALS | _TIMES | _VAGUE)[text]
        quantity.relation = ">=" if text in _VAGUE else "="
        return quantity
    for word in words[quantity.end : quantity.end + 6]:
        if word.text in _SCALES:
            quantity.amount *= _SCALES[word.text]
            quantity.step = (quantity.step or 1) * _SCALES[word.text]
        elif quantity.form == "words" and quantity.amount % 10 == 0 < CARDINALS.get(word.text, 0) < quantity.amount:
            quantity.amount, quantity.step = quantity.amount + CARDINALS[word.text], 0
        else:
            quantity.unit = unit_of(word.text)
            if word.text in ("st", "nd", "rd", "th"):
                quantity.form = "ordinal"
            quantity.end += bool(quantity.unit) or quantity.form == "ordinal"
            break
        quantity.end += 1
    quantity.text = " ".join(word.text for word in words[at : quantity.end])
    return quantity


def _compare(quantity: Quantity, words: list[Word]) -> None:
    before = [word.text for word in words[max(0, quantity.start - 5) : quantity.start]]
    after = [word.text for word in words[quantity.end : quantity.end + 2]]
    if _COMPARES.isdisjoint(before) and "or" not in after:
        return
    if before[-2:] == ["over", "a"] and (
        words[quantity.start].kind == "number" or quantity.text.split()[0] in CARDINALS
    ):
        return  # "over a five-minute window"
    while before and before[-1] in ("a", "an", "the"):
        before.pop()
    if before[-1:] == ["half"]:
        quantity.amount /= 2
        before.pop()
    for length in (2, 1):
        if relation := _BEFORE.get(lead := " ".join(before[-length:])):
            quantity.relation, quantity.text = relation, f"{lead} {quantity.text}"
            del before[-length:]
            break
    if len(after) == 2 and after[0] == "or" and after[1] in _AFTER:
        quantity.relation = _AFTER[after[1]]
        quantity.end += 2
    if before[-2:] == ["out", "of"]:
        quantity.relation = ">=" if quantity.relation == ">=" else "<="
        quantity.form = "scale"
    elif {"no", "not", "never", "rather than", "instead of"}.intersection(
        before[-1 if quantity.relation == "=" else -2 :]
    ):
        quantity.relation = _OPPOSITE[quantity.relation]


def _label(quantity: Quantity, words: list[Word]) -> None:
    for word in reversed(words[max(0, quantity.start - 7) : quantity.start]):
        if word.kind in ENDS_CLAUSE or word.kind == "number" or len(quantity.before) == 2:
            break
        if word.kind == "content" and word.text not in (*quantity.text.split(), "only", "exactly", "set"):
            quantity.before.append(word.concept)
    for word in words[quantity.end : quantity.end + 6]:
        if word.kind == "content":
            quantity.after.append(word.concept)
            if word.text.endswith("s") and word.stem != word.text and len(word.text) > 3:
                break
        elif word.kind != "identifier" and (quantity.after or word.text not in ("of", "the")):
            break


def _make_range(low: Quantity, high: Quantity, words: list[Word]) -> None:
    if low.start and words[low.start - 1].text == "between":
        low.relation, high.relation, low.unit = ">=", "<=", low.unit or high.unit
        low.form = high.form = "range"
