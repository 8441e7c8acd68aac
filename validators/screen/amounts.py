"""The sentence gives another number than its citation, or a false comparison."""

import re
from dataclasses import replace
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.quantity import Quantity
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import embedded, show
from claimledger.validators.record.fields import Field
from claimledger.validators.record.places import name_key
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.flows import is_outward
from claimledger.validators.screen.measures import Measure, measure

_NEGATIVE: Final = frozenset({"by", "minus", "negative", "below", "behind", "loss", "deficit", "owes", "west", "south"})
_NUMBERS: Final = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_BRACKETED: Final = re.compile(r"\[[^\[\]{}]+\]")
_RISING: Final = {"higher": 1, "greater": 1, "larger": 1, "more": 1, "above": 1, "exceeds": 1}
_COMPARING: Final = _RISING | {"lower": -1, "smaller": -1, "less": -1, "fewer": -1, "below": -1}


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    if type(cited.value) is str and not cited.value[:1].isdigit() and "," not in cited.value and cited.value[:1] != "[":
        if not sentence.quantities or not measure(cited.value):
            return None
    quantities = [q for q in sentence.quantities if q.form != "scale" and not sentence.is_hedged(q.start)]
    if "maximum" in cited.name.concepts:  # of a limit, "up to five" says what the limit is
        quantities = [replace(q, relation="=") if q.text.startswith(("up to", "at most")) else q for q in quantities]
    if measured := measure(cited.value, cited.name):
        if measured[0] < 0 and not _NEGATIVE.isdisjoint(sentence.texts) and "-" not in sentence.text:
            measured = -measured[0], measured[1]  # a word carries the sign: "overdrawn by 40"
        wrong = _against_amount(quantities, cited, measured, context)
        return f'says "{wrong.text}"' if wrong else _against_other_field(sentence, cited, measured, context)
    wrong = _against_length(sentence, quantities, cited, context) if quantities else None
    return f'says "{wrong.text}"' if wrong else None


def miscopied(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    """A cited text holds numbers, and the sentence one that is neither among them nor anywhere else in the record."""
    if not sentence.quantities or not (held := _NUMBERS.findall(cited.quote or cited.value[:2000])):
        return None
    for quantity in sentence.quantities:
        if quantity.form != "digits" or sentence.is_hedged(quantity.start) or sentence.negated[quantity.start]:
            continue
        if _misstates_version(sentence, quantity, held, cited) or _is_nowhere(sentence, quantity, held, cited, context):
            return f'says "{quantity.text}"'
    return None


def _misstates_version(sentence: Sentence, quantity: Quantity, held: list[str], cited: Cited) -> bool:
    """As in "older than 1.2", citing `TLSv1.3`."""
    if "version" not in cited.name.concepts or len(held) != 1:
        return False
    lead = sentence.texts[max(0, quantity.start - 3) : quantity.start]
    gap = float(held[0]) - quantity.amount
    return "than" in lead and (("older" in lead and gap >= 0) or ("newer" in lead and gap <= 0))


def _is_nowhere(sentence: Sentence, quantity: Quantity, held: list[str], cited: Cited, context: Context) -> bool:
    said = sentence.words[quantity.start].text.replace(",", "")
    is_version = "version" in cited.name.concepts
    if quantity.relation != "=" and not quantity.text.startswith(("exceed", "up to")):
        return False
    if not (is_version or 1 < len(said) < 9) or (quantity.unit and len(held) > 1):
        return False  # a longer number is an identifier, and one with a unit may be worked out from several
    if (quantity.after and quantity.amount < 20) or not context.lexicon.groups.catalogued.isdisjoint(
        quantity.before[:1]
    ):
        return False
    exact = replace(quantity, relation="=")
    if any(exact.fits(float(number)) or said == number.partition(".")[0] for number in held[:200]):
        return False
    is_named = is_version or not cited.concepts.isdisjoint(quantity.before[:1])
    text = cited.value.replace("_", ".") if is_named else context.known.text
    return not re.search(rf"(?<![0-9.]){re.escape(said)}(?![0-9])", text)


def _against_amount(quantities: list[Quantity], cited: Cited, measured: Measure, context: Context) -> Quantity | None:
    fitting = [quantity for quantity in quantities if quantity.fits(*measured)]
    for quantity in quantities:
        if quantity in fitting:
            continue
        if (
            _is_also_about(quantity, fitting, cited)
            if fitting
            else _is_about(quantity, len(quantities), cited, context)
        ):
            return quantity
    return None


def _is_also_about(quantity: Quantity, fitting: list[Quantity], cited: Cited) -> bool:
    """A sentence is not saved by holding the right number somewhere: "40, which is above 50"."""
    if quantity.form == "range":
        return True
    if (
        quantity.unit
        and not quantity.before
        and any(other.unit and other.unit[0] == quantity.unit[0] for other in fitting)
    ):
        return quantity.start - fitting[0].end < 5  # "3,625 seconds, about six hours"
    if quantity.relation in ("<", ">", "<=", ">=") and not quantity.after and not quantity.unit:
        return set(quantity.before) <= cited.concepts | {"well", "far", "slight", "still"}
    names = cited.name.concepts
    elsewhere = all(other.after and names.isdisjoint(other.before + other.after) for other in fitting)
    core = cited.name.core
    return elsewhere and quantity.form in ("digits", "words") and bool(core) and core <= set(quantity.after)


def _is_about(quantity: Quantity, how_many: int, cited: Cited, context: Context) -> bool:
    """Whether a number that does not fit the citation is meant to be the cited one."""
    groups, names = context.lexicon.groups, cited.name.concepts
    is_count = not names.isdisjoint(groups.counting) or any(word.text.endswith("s") for word in cited.name.words)
    counts_it = not names.isdisjoint(quantity.after)
    counts_times = quantity.after[:1] in ([], ["time"])
    if not (groups.limit - cited.concepts).isdisjoint(quantity.before[:1]) and quantity.relation == "=":
        return False
    if quantity.form == "ordinal":
        return counts_it and (is_count or "version" in names)
    if quantity.form in ("times", "vague") or (quantity.form == "words" and quantity.amount <= 1):
        is_unnamed = cited.name.core <= groups.general | groups.counting or cited.key.text.lower() == "count"
        return (
            (is_count and (counts_it or counts_times or is_unnamed))
            or bool(quantity.unit)
            or (quantity.amount == 0 and not quantity.after)
        )
    if (
        counts_it
        or quantity.unit
        or quantity.relation != "="
        or (not names.isdisjoint(quantity.before) and not quantity.after)
    ):
        return True
    if not is_count and not counts_times and (quantity.form == "words" or context.known.holds_number(quantity.amount)):
        return False
    return how_many == 1


def _against_other_field(sentence: Sentence, cited: Cited, measured: Measure, context: Context) -> str | None:
    """As in "the spam score is lower than the phish score"."""
    at = next((at for at, word in enumerate(sentence.words) if word.text in _COMPARING), None)
    if at is None or sentence.negated[at] or sentence.is_hedged(at):
        return None
    named = {word.concept for word in sentence.words[at + 1 : sentence.clause(at).stop][:6]}
    if cited.name.core <= named:
        return None
    others = [
        f for f in context.fields.named_with(named) if f.key.name.core and f.key.name.core <= named and not f.hiding
    ]
    others = others or _counterflows(named, cited, context)
    amounts = [(other, found[0]) for other in others if (found := measure(other.value, other.key.name))]
    direction = _COMPARING[sentence.words[at].text]
    if amounts and all((measured[0] - amount) * direction <= 0 for _, amount in amounts):
        other = amounts[0][0]
        return f"compares it wrongly with {other.place(context.view.root).path[:200]}, which is {show(other.value, 50)}"
    return None


def _counterflows(named: set[str], cited: Cited, context: Context) -> list[Field]:
    """What went the other way, for "it sent less than it received"."""
    if named.isdisjoint({"receive", "back", "response"}) or not is_outward(cited.name.concepts):
        return []
    beside = [field for field in context.fields.named_with(cited.name.neutral) if not field.hiding]
    beside = [field for field in beside if field.trail[:-1] == cited.place.trail[:-1]]
    return [f for f in beside if f.key.name.neutral == cited.name.neutral and is_outward(f.key.name.concepts) is False]


def _against_length(sentence: Sentence, quantities: list[Quantity], cited: Cited, context: Context) -> Quantity | None:
    """A count of a list's members, or of the parts of "a,b,c"."""
    value = cited.value
    if (
        type(value) is str
        and not cited.quote
        and type(inner := embedded(value)) is list
        and not any(type(member) is dict and name_key(member) for member in inner)
    ):
        value = inner
    elif type(value) is str and "," in value and ", " not in value and value[0] not in "{[" and not cited.quote:
        value = value.split(",")
    elif type(value) is str and _BRACKETED.fullmatch(value) and not cited.quote:
        value = value[1:-1].split(",") if "," in value else value[1:-1].split()
    if type(value) is not list or any(quantity.fits(len(value)) for quantity in quantities):
        return None
    head = next((word.concept for word in reversed(cited.name.words) if word.concept in cited.name.core), None)
    for quantity in quantities:
        if quantity.unit or not quantity.after or quantity.form not in ("digits", "words", "times"):
            continue
        is_member = quantity.form == "digits" and re.search(rf"(?<![0-9]){quantity.amount:.0f}(?![0-9])", str(value))
        if is_member or sentence.words[quantity.end].text == "of":
            continue
        if head in quantity.after:
            # "Two external recipients" may be some of the recipients, but there cannot be more of them.
            counts_all = set(quantity.after[: quantity.after.index(head)]) <= cited.concepts
        elif len(quantities) == 1 and quantity.amount > 1 and quantity.after[-1:] != ["time"]:
            counts_all = True
        else:
            continue
        if quantity.amount > len(value):
            return quantity
        if any(value.count(member) == quantity.amount for member in value[:50]):
            continue  # it counts the repeats of one member
        is_whole = quantity.amount > 1 or "only" in sentence.concepts or quantity.form == "times"
        if counts_all and is_whole and not _is_subset(sentence, quantity, context):
            return quantity
    return None


def _is_subset(sentence: Sentence, quantity: Quantity, context: Context) -> bool:
    """As in "two recipients are external", unlike "two recipients are listed"."""
    rest = sentence.words[quantity.end : sentence.clause(quantity.start).stop]
    verb = next((at for at, word in enumerate(rest) if word.kind == "auxiliary"), len(rest))
    said = [word for word in rest[verb + 1 :] if word.kind == "content"][:1]
    groups = context.lexicon.groups
    plain = groups.light | groups.recording | groups.switch
    return "include" in sentence.concepts or any(w.concept not in plain and not w.text.endswith("ed") for w in said)
