"""A number in any sentence, against what the record says of the thing that it counts or names."""

import re
from dataclasses import replace
from typing import Any, Final, NamedTuple

from claimledger.validators.context import Context
from claimledger.validators.english.quantity import Quantity, Unit, unit_of
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import clip, show
from claimledger.validators.record.fields import Field
from claimledger.validators.screen.measures import TextAmounts, measure

_SECONDS: Final = ("time", 1.0)
_MULTIPLES: Final = frozenset({"the", "its", "as", "more", "higher", "larger", "over", "above"})
_MAX_CHECKED: Final = 50
_MAX_FIELDS: Final = 500


class Amount(NamedTuple):
    """Something in the record that a number could stand for."""

    amount: float
    unit: Unit | None
    source: Field | str
    decisive: bool = True
    """Whether it is so plainly what the number is about that a difference is a contradiction."""


class Counts:
    """Only a number that nothing shown bears out, and that something shown speaks against, is a contradiction."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.texts = TextAmounts(context.known.text)
        self._checked = 0

    def contradiction(self, sentence: Sentence, cited: Any = None) -> str | None:
        for quantity in sentence.quantities:
            if quantity.form not in ("digits", "words") or quantity.relation == "!=":
                continue
            if (quantity.amount <= 1 and quantity.form == "words") or (cited is not None and _is_in(quantity, cited)):
                continue
            if [word.text for word in sentence.words[quantity.end : quantity.end + 1]] == ["of"] and not quantity.unit:
                continue
            if quantity.after[:1] == ["time"] and _MULTIPLES & set(sentence.texts[quantity.end + 1 : quantity.end + 2]):
                continue  # "ten times the limit" counts nothing
            if sentence.is_hedged(quantity.start) or sentence.negated[quantity.start] or self._checked > _MAX_CHECKED:
                continue
            if quantity.form == "words" and quantity.text.startswith("over ") and quantity.after:
                continue  # "over two channels" more often means across them
            if sentence.texts[quantity.end : quantity.end + 1] == ["and"] and self._context.known.holds_number(
                quantity.amount
            ):
                continue  # one of a list: "ports 23 and 80"
            self._checked += 1
            if reason := self._against(quantity):
                return f'says "{quantity.text}", but {reason}'
        return None

    def _against(self, quantity: Quantity) -> str | None:
        fields = self._fields_for(quantity)[:_MAX_FIELDS]
        if any(field.hiding for field in fields):
            return None
        for field in self._context.fields.named_with(set(quantity.before[:1]))[:_MAX_FIELDS]:
            if (measured := measure(field.value, field.key.name)) and quantity.fits(*measured):
                return None  # "severity 9 finding"
        found: list[Amount] = []
        for amounts in (self._in_fields(quantity, fields), self._in_texts(quantity)):
            for each in amounts:
                if quantity.fits(each.amount, each.unit):
                    return None
                found.append(each)
        decisive = [each for each in found if each.decisive]
        if len(decisive) > 1 and quantity.fits(sum(each.amount for each in decisive), decisive[0].unit):
            return None
        if quantity.after and not quantity.unit and self._is_total(quantity):
            return None
        is_written = self._context.known.holds_number(quantity.amount)
        if quantity.unit and quantity.unit[0] == "time":
            spans, loosely = (
                self.texts.spans,
                replace(quantity, relation="~") if quantity.relation == "=" else quantity,
            )
            if spans is None or any(loosely.fits(span, _SECONDS) or quantity.fits(span, _SECONDS) for span in spans):
                return None
            if (
                not decisive
                and spans
                and not is_written
                and quantity.relation in ("=", "~")
                and not self._is_any_field(quantity)
            ):
                return "no two of the record's times are that far apart"
        is_written = is_written or (quantity.amount > 999 and f"{quantity.amount:.15g}" in self._context.known.text)
        if decisive and not (is_written and quantity.amount > 100 and quantity.relation == "="):
            return self._describe(decisive[0])
        return "the record holds no such number" if not is_written and self._needs_source(quantity) else None

    def _fields_for(self, quantity: Quantity) -> list[Field]:
        fields, groups = self._context.fields, self._context.lexicon.groups
        if quantity.unit:
            words = {"time": groups.timing, "size": groups.sizing, "share": groups.sharing}[quantity.unit[0]]
            return fields.named_with(words)
        if quantity.after[:1] == ["time"]:
            return [
                field for field in fields.named_with({"count"}) if field.key.name.core - {"service"} <= groups.general
            ]
        names = (
            set(quantity.before[:1] if quantity.form == "digits" else ())
            - groups.general
            - groups.light
            - groups.recording
        )
        return fields.named_with(set(quantity.after) or names)

    def _in_fields(self, quantity: Quantity, fields: list[Field]) -> list[Amount]:
        found = []
        for field in fields:
            if measured := measure(field.value, field.key.name):
                found.append(Amount(*measured, field, self._is_named(field, quantity)))
            elif quantity.after and not quantity.unit and type(field.value) is list and (size := len(field.value)):
                core = field.key.name.core
                head = [word.concept for word in field.key.name.words if word.concept in core][-1:]
                is_all = bool(core) and set(quantity.after[: len(core)]) == core
                if not is_all and quantity.amount <= size:
                    found.append(Amount(quantity.amount, None, field))  # some of its members
                found.append(
                    Amount(size, None, field, is_all or (quantity.amount > size and head == quantity.after[-1:]))
                )
        is_listed = any(each.decisive and type(getattr(each.source, "value", None)) is list for each in found)
        if quantity.after and not quantity.unit and len(fields) > 1 and not is_listed:
            found.append(Amount(len(fields), None, "", decisive=False))
        return found

    def _is_named(self, field: Field, quantity: Quantity) -> bool:
        name, groups = field.key.name, self._context.lexicon.groups
        if quantity.unit:
            about = name.core - groups.timing - groups.sharing
            return quantity.unit[0] == "size" or not about or not about.isdisjoint(quantity.before + quantity.after)
        if quantity.after[:1] == ["time"]:
            return True
        if quantity.after:
            counts = not name.concepts.isdisjoint(groups.counting) or any(
                word.text.endswith("s") for word in name.words
            )
            return counts and (name.core - groups.counting or name.core) <= set(quantity.after)
        return "id" not in name.concepts or "id" in quantity.before

    def _in_texts(self, quantity: Quantity) -> Any:
        lexicon, text = self._context.lexicon, self._context.known.text
        if quantity.unit or any(concept[:4] in text for concept in quantity.after):
            for amount, following, whole in self.texts.counted:
                if following[0] == "k" and following[1:]:
                    amount, following = amount * 1000, following[1:]
                unit = unit_of(following[0])
                if quantity.unit:
                    about = bool(unit and unit[0] == quantity.unit[0] and len(following[0]) > 1)
                else:
                    nouns = [lexicon.word(word) for word in following]
                    nouns = nouns[: next((i for i, word in enumerate(nouns) if word.kind != "content"), 4)]
                    plural = any(word.concept in quantity.after and word.text.endswith("s") for word in nouns)
                    about = not unit and (plural or [word.concept for word in nouns[:1]] == quantity.after[:1])
                if about:
                    yield Amount(amount, unit, whole)
        if quantity.before and quantity.form == "digits" and not quantity.unit and quantity.before[0][:4] in text:
            for amount, word, whole in self.texts.named:
                if lexicon.word(word).concept == quantity.before[0] and quantity.amount == int(quantity.amount):
                    yield Amount(amount, None, whole)

    def _is_any_field(self, quantity: Quantity) -> bool:
        shown = (field for field in self._context.fields.all[:2000] if not field.hiding)
        return any((found := measure(field.value)) and quantity.fits(*found) for field in shown)

    def _is_total(self, quantity: Quantity) -> bool:
        """The sum of fields whose names differ only in their roles, such as the packets each way."""
        alike: dict[frozenset[str], list[int]] = {}
        for field in self._context.fields.all[:2000]:
            if type(field.value) is int and field.value and not field.hiding:
                alike.setdefault(field.key.name.neutral, []).append(field.value)
        return any(len(amounts) > 1 and sum(amounts) == quantity.amount for amounts in alike.values())

    def _needs_source(self, quantity: Quantity) -> bool:
        """As in "ten failed attempts", when the record has no ten and no ten of anything."""
        context = self._context
        if quantity.relation != "=" or quantity.unit:
            return False
        if quantity.form == "digits" and not context.lexicon.groups.numbered.isdisjoint(quantity.before[:1]):
            return not context.view.hides and f"{quantity.amount:.15g}" not in context.known.text  # "port 443"
        is_code = 100 <= quantity.amount < 10**8 and not 1900 < quantity.amount < 2100
        if (
            quantity.form == "digits"
            and is_code
            and (not quantity.after or quantity.after[0] in context.lexicon.groups.recording)
        ):
            is_known = not context.lexicon.groups.catalogued.isdisjoint(quantity.before[:1])
            return (
                not is_known
                and not context.view.hides
                and f"{quantity.amount:.15g}" not in context.known.text
                and not self._is_any_field(quantity)
            )
        if not quantity.after or not context.lexicon.groups.abstract.isdisjoint(quantity.after):
            return False
        if quantity.form == "digits" and context.lexicon.groups.countable.isdisjoint(quantity.after):
            return False
        if context.view.hides or quantity.text in context.known.text or self._is_any_field(quantity):
            return False
        sizes = [
            len(f.value) if type(f.value) is list else max(map(f.value.count, ",|\n;")) + 1
            for f in context.fields.all
            if type(f.value) in (list, str)
        ]
        return quantity.amount > max([2, *sizes])

    def _describe(self, found: Amount) -> str:
        if isinstance(found.source, str):
            return f"the record says {show(found.source, 60)}"
        path = clip(found.source.place(self._context.view.root).path, 200)
        return (
            f"{path} has {found.amount:g}"
            if type(found.source.value) is list
            else f"{path} is {show(found.source.value, 50)}"
        )


def _is_in(quantity: Quantity, cited: Any) -> bool:
    if type(cited) is list and quantity.fits(len(cited)):
        return True
    if measured := measure(cited):
        return quantity.fits(*measured) or quantity.fits(-measured[0], measured[1])
    return quantity.relation == "=" and bool(re.search(rf"(?<![0-9]){quantity.amount:g}(?![0-9])", str(cited)))
