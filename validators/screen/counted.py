"""A number in any sentence, against what the record says of the thing that it counts or names."""

import re
from typing import Any, Final

from claimledger.validators.context import Context
from claimledger.validators.english.quantities import CARDINALS, Quantity, Unit, quantities_in, unit_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.amounts import around, measure

_AMOUNT: Final = rf"(?<![\w.:/-])([0-9]{{1,12}}(?:\.[0-9]+)?|{'|'.join(CARDINALS)})"
_COUNTED: Final = re.compile(rf"{_AMOUNT} ?([a-z%]+)(?: ([a-z&]+))?(?: ([a-z&]+))?(?: ([a-z]+))?")
_NAMED: Final = re.compile(r"([a-z]{3,20})(?:/| |: |=)v?([0-9]{1,12})(?:\.[0-9]+)*(?![a-z0-9-])")
_MAX_CHECKED: Final = 50

Evidence = tuple[float, Unit | None, str]
"""An amount, its unit, and where the record has it."""


def contradiction(sentence: Sentence, context: Context, cited: Any = None) -> str | None:
    """Only a number that nothing shown bears out, and that something shown speaks against, is a contradiction."""
    for quantity in quantities_in(sentence)[:_MAX_CHECKED]:
        if quantity.form not in ("digits", "words") or quantity.relation == "!=" or sentence.is_hedged(quantity.start):
            continue
        if (quantity.amount <= 1 and quantity.form == "words") or sentence.negated[quantity.start]:
            continue
        if cited is not None and _is_in(quantity, cited):
            continue
        before, after = around(sentence, quantity)
        evidence = _from_fields(quantity, before, after, context)
        if any(quantity.fits(amount, unit) for amount, unit, _ in evidence):
            continue
        evidence += _from_texts(quantity, before, after, context)
        if evidence and not any(quantity.fits(amount, unit) for amount, unit, _ in evidence):
            if not _is_borne_out(quantity, evidence, context):
                return f'says "{quantity.text}", but {evidence[0][2]}'
    return None


def _is_in(quantity: Quantity, cited: Any) -> bool:
    if type(cited) is list and quantity.fits(len(cited)):
        return True
    if measured := measure(cited, []):
        return quantity.fits(*measured)
    return quantity.relation == "=" and bool(re.search(rf"(?<![0-9]){quantity.amount:g}(?![0-9])", str(cited)))


def _is_borne_out(quantity: Quantity, evidence: list[Evidence], context: Context) -> bool:
    """A sum of what was found, or a figure that the record holds elsewhere and is too large to be there by chance."""
    if len(evidence) > 1 and quantity.fits(sum(amount for amount, _, _ in evidence), evidence[0][1]):
        return True
    return quantity.relation == "=" and quantity.amount > 100 and context.known.holds_number(quantity.amount)


def _from_fields(quantity: Quantity, before: list[str], after: list[str], context: Context) -> list[Evidence]:
    lexicon = context.lexicon
    evidence: list[Evidence] = []
    if quantity.unit:
        kind = quantity.unit[0]
        fields = context.fields.named_with(lexicon.measures[kind])
        # A span of time may be the gap between two timestamps, so its field must be named in the sentence.
        fields = [
            f
            for f in fields
            if kind == "size"
            or not (f.name.core - lexicon.general).isdisjoint(before + after)
            or not f.name.core - lexicon.measures[kind]
        ]
    elif after[:1] == ["time"]:
        fields = [field for field in context.fields.named_with({"count"}) if field.name.core <= lexicon.general]
    elif after:
        fields = context.fields.named_with(set(after))
    else:
        fields = context.fields.named_with(set(before[:1]) - lexicon.general - lexicon.light - lexicon.recording)
    speaks = False
    for field in fields[:500]:
        if field.hiding:
            return []
        if measured := measure(field.value, [word.text for word in field.name.words]):
            evidence.append((*measured, _where(field, f"is {show(field.value, 50)}", context)))
            speaks = speaks or bool(quantity.unit) or after[:1] == ["time"] or _names(field, before, after, context)
        elif after and not quantity.unit and (size := _length(field.value)):
            evidence.append((size, None, _where(field, f"has {size}", context)))
            whole = field.name.core and field.name.core <= set(after)
            speaks = speaks or bool(
                whole and (quantity.amount > size or set(after[: len(field.name.core)]) == field.name.core)
            )
    if after and not quantity.unit and len(fields) > 1 and speaks:
        evidence.append((len(fields), None, evidence[0][2]))
    return evidence if speaks or any(quantity.fits(amount, unit) for amount, unit, _ in evidence) else []


def _names(field: Field, before: list[str], after: list[str], context: Context) -> bool:
    name, lexicon = field.name, context.lexicon
    if after:
        counts = not name.concepts.isdisjoint(lexicon.counting) or any(word.text.endswith("s") for word in name.words)
        return counts and (name.core - lexicon.counting or name.core) <= set(after)
    return not name.concepts & {"id"} or "id" in before


def _length(value: Any) -> int:
    return len(value) if type(value) is list else 0


def _where(field: Field, what: str, context: Context) -> str:
    return f"{clip(field.place(context.view.root).path, 200)} {what}"


def _from_texts(quantity: Quantity, before: list[str], after: list[str], context: Context) -> list[Evidence]:
    """ "4 signals" and "Chrome/108" in the record's texts."""
    lexicon, text = context.lexicon, context.known.text
    evidence: list[Evidence] = []
    if quantity.unit or after:
        if not quantity.unit and not any(concept[:4] in text for concept in after):
            return []
        if "counted" not in context.memo:
            context.memo["counted"] = list(_COUNTED.finditer(text))[:2000]
        for match in context.memo["counted"]:
            unit = unit_of(match[2])
            if quantity.unit:
                about = bool(unit and unit[0] == quantity.unit[0] and len(match[2]) > 1)
            else:
                nouns = [lexicon.word(word) for word in match.groups()[1:] if word]
                nouns = nouns[: next((i for i, word in enumerate(nouns) if word.kind != "content"), 4)]
                about = not unit and any(word.concept in after and word.text.endswith("s") for word in nouns)
            if about:
                evidence.append(
                    (float(CARDINALS.get(match[1], match[1])), unit, f"the record says {show(match[0], 60)}")
                )
    if before and quantity.form == "digits" and not quantity.unit and before[0][:4] in text:
        if "named" not in context.memo:
            context.memo["named"] = list(_NAMED.finditer(text))[:2000]
        for match in context.memo["named"]:
            if lexicon.word(match[1]).concept == before[0] and quantity.amount == int(quantity.amount):
                evidence.append((float(match[2]), None, f"the record says {show(match[0], 60)}"))
    return evidence
