"""A cited text holds numbers, and the sentence gives one that is not among them."""

import re
from dataclasses import replace
from typing import Final

from claimledger.validators.context import Context
from claimledger.validators.english.quantity import Quantity
from claimledger.validators.english.sentences import Sentence
from claimledger.validators.screen.cited import Cited

_NUMBERS: Final = re.compile(r"[0-9]+(?:\.[0-9]+)?")


def contradiction(sentence: Sentence, cited: Cited, context: Context) -> str | None:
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
    if is_version and "than" in sentence.texts:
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
