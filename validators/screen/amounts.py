"""The sentence gives another number than its citation, or a false comparison."""

from dataclasses import replace
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.quantity import Quantity
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.screen.cited import Cited
from claimledger.validators.screen.comparisons import wrong_comparison
from claimledger.validators.screen.lengths import miscount
from claimledger.validators.screen.measures import Measure, measure

_NEGATIVE: Final = frozenset({"by", "minus", "negative", "below", "behind", "loss", "deficit", "owes", "west", "south"})


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
    is_wordy = type(cited.value) is str and not cited.value[:1].isdigit() and cited.value[:1] != "["
    if is_wordy and "," not in cited.value and not (sentence.quantities and measure(cited.value)):
        return None
    quantities = [q for q in sentence.quantities if q.form != "scale" and not sentence.is_hedged(q.start)]
    if "maximum" in cited.name.concepts:  # of a limit, "up to five" says what the limit is
        quantities = [replace(q, relation="=") if q.text.startswith(("up to", "at most")) else q for q in quantities]
    if measured := measure(cited.value, cited.name):
        if measured[0] < 0 and not _NEGATIVE.isdisjoint(sentence.texts) and "-" not in sentence.text:
            measured = -measured[0], measured[1]  # a word carries the sign: "overdrawn by 40"
        wrong = _against_amount(quantities, cited, measured, context)
        return f'says "{wrong.text}"' if wrong else wrong_comparison(sentence, cited, measured, context)
    wrong = miscount(sentence, quantities, cited, context) if quantities else None
    return f'says "{wrong.text}"' if wrong else None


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
