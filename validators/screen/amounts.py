"""The sentence gives another number than its citation, or a false comparison."""

import re
from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.quantities import Quantity, Unit, quantities_in, unit_of
from claimledger.validators.english.sentences import ENDS_CLAUSE, Sentence
from claimledger.validators.record.values import from_epoch, number
from claimledger.validators.screen.cited import Cited

_WITH_UNIT: Final = re.compile(r"\s*(-?[0-9]{1,15}(?:\.[0-9]+)?) ?([a-z%]+)\s*", re.IGNORECASE)


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    quantities = [quantity for quantity in quantities_in(sentence) if quantity.form != "scale"]
    if not quantities:
        return None
    if measured := measure(cited.value, [word.text for word in cited.name.words]):
        wrong = _against_amount(sentence, quantities, cited, measured, context)
    else:
        wrong = _against_length(sentence, quantities, cited, context)
    return f'says "{wrong.text}"' if wrong else None


def measure(value: Any, name: list[str]) -> tuple[float, Unit | None] | None:
    """A value as an amount, in the unit that it or its field's name gives."""
    if type(value) is str and (match := _WITH_UNIT.fullmatch(value)) and (unit := unit_of(match[2].lower())):
        return float(match[1]), unit
    amount = number(value)
    if amount is None or abs(amount) > 10**15:
        return None
    units = [unit for word in name if word not in ("min", "h", "second") and (unit := unit_of(word))]
    if not units and from_epoch(amount) and {"time", "timestamp", "date", "ts", "created", "seen"}.intersection(name):
        return None
    return float(amount), units[-1] if units else None


def around(sentence: Sentence, quantity: Quantity) -> tuple[list[str], list[str]]:
    """The concepts that name a number ("severity of 5"), nearest first, and those that it counts ("5 files")."""
    words = sentence.words
    before: list[str] = []
    for word in reversed(words[max(0, quantity.start - 7) : quantity.start]):
        if word.kind in ENDS_CLAUSE or word.kind == "number" or len(before) == 2:
            break
        if word.kind == "content" and word.text not in quantity.text and word.text not in ("only", "exactly", "set"):
            before.append(word.concept)
    after: list[str] = []
    for word in words[quantity.end : quantity.end + 5]:
        if word.kind == "content" and len(after) < 3:
            after.append(word.concept)
        elif after or word.text not in ("of", "the"):
            break
    return before, after


def _against_amount(
    sentence: Sentence, quantities: list[Quantity], cited: Cited, measured: tuple[float, Unit | None], context: Context
) -> Quantity | None:
    amount, unit = measured
    lexicon = context.lexicon
    ranges = [quantity for quantity in quantities if quantity.form == "range"]
    if ranges:
        return next((quantity for quantity in ranges if not quantity.fits(amount, unit)), None)
    names = cited.name.concepts
    is_count = not names.isdisjoint(lexicon.counting) or any(word.text.endswith("s") for word in cited.name.words)
    fitting = [quantity for quantity in quantities if quantity.fits(amount, unit)]
    for quantity in quantities:
        if quantity in fitting or sentence.is_hedged(quantity.start):
            continue
        before, after = around(sentence, quantity)
        counts_it = not names.isdisjoint(after)
        names_it = not names.isdisjoint(before) and (not after or bool(quantity.unit))
        if fitting:
            # "3 failed attempts from 12 hosts" is not saved by holding a 12.
            others = [around(sentence, other) for other in fitting]
            if (
                quantity.form in ("digits", "words")
                and cited.name.core
                and cited.name.core <= set(after)
                and all(names.isdisjoint(b + a) and a for b, a in others)
            ):
                return quantity
            if (
                quantity.relation in ("<", ">")
                and not after
                and not quantity.unit
                and len(quantities) == 2
                and fitting[0].relation == "="
                and "which" in sentence.concepts
            ):
                return quantity
            continue
        if quantity.form == "ordinal":
            if counts_it and is_count:
                return quantity
        elif quantity.form in ("times", "vague") or (quantity.form == "words" and quantity.amount <= 1):
            if is_count and (
                counts_it
                or not after
                or after[0] == "time"
                or cited.name.core <= lexicon.general | lexicon.counting
                or quantity.unit
            ):
                return quantity
        elif counts_it or names_it:
            return quantity
        elif (quantity.form == "digits" or is_count or quantity.unit) and not (
            quantity.relation == "="
            and context.known.holds_number(quantity.amount)
            and len(after) > 0
            and after[0] != "time"
            and not is_count
        ):
            if quantity.unit or quantity.relation != "=" or len(quantities) == 1:
                return quantity
    return None


def _against_length(sentence: Sentence, quantities: list[Quantity], cited: Cited, context: Context) -> Quantity | None:
    """A count of a list's members, or of the parts of "a,b,c"."""
    value = cited.value
    if type(value) is str and "," in value and ", " not in value and value[0] not in "{[" and not cited.quote:
        value = value.split(",")
    if type(value) is not list or any(quantity.fits(len(value)) for quantity in quantities):
        return None
    for quantity in quantities:
        if quantity.unit or quantity.form not in ("digits", "words") or sentence.is_hedged(quantity.start):
            continue
        _, after = around(sentence, quantity)
        following = sentence.words[quantity.end : quantity.end + 1]
        if (
            not after
            or following[0].text == "of"
            or (re.search(rf"(?<![0-9]){quantity.amount:.0f}(?![0-9])", str(value))
            and quantity.form == "digits")
        ):
            continue
        heads = [word.concept for word in cited.name.words if word.concept in cited.name.core] or list(
            cited.name.concepts
        )
        # "Two external recipients" may be some of the recipients, but there cannot be more of them.
        narrowed = not set(after[: after.index(heads[-1])]) <= cited.concepts if heads and heads[-1] in after else None
        if (narrowed is False and quantity.amount > 1) or (quantity.amount > len(value) and narrowed is not None) or (
            narrowed is None
            and quantity.amount > 1
            and len(quantities) == 1
            and quantity.relation != "!="
            and not context.known.holds_number(quantity.amount, counted=after)
        ):
            if quantity.amount > len(value) or not _is_subset(sentence, quantity, context):
                return quantity
        elif narrowed is False and "only" in sentence.concepts:
            return quantity
    return None


def _is_subset(sentence: Sentence, quantity: Quantity, context: Context) -> bool:
    """ "Two recipients are external" counts some members. "There are two recipients" counts them all."""
    rest = [sentence.words[at] for at in sentence.clause(quantity.start) if at >= quantity.end]
    verb = next((at for at, word in enumerate(rest) if word.kind == "auxiliary"), None)
    said = [word for word in rest[verb + 1 :] if word.kind == "content"][:1] if verb is not None else []
    lexicon = context.lexicon
    return "includ" in sentence.concepts or any(
        w.concept not in lexicon.light | lexicon.recording | lexicon.switch and not w.text.endswith("ed") for w in said
    )
