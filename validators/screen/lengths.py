"""The sentence miscounts the members of a cited list."""

import re
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.quantity import Quantity
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.json_text import embedded
from claimledger.validators.record.places import name_key
from claimledger.validators.screen.cited import Cited

_BRACKETED: Final = re.compile(r"\[[^\[\]{}]+\]")


def miscount(sentence: Sentence, quantities: list[Quantity], cited: Cited, context: Context) -> Quantity | None:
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
