"""The checks, in the order in which they run.

To add one, write a file with `check(context)` that yields findings, and add it to a list here. A new code blocks the
verdict; list it in `codes.py` to make it a note, or to let procedures choose.
"""

from collections.abc import Callable, Iterable
from typing import Final

from claimledger.schemas.verdict import Finding
from claimledger.validators import responsive
from claimledger.validators.checks import (
    denials,
    evidence,
    form,
    grounding,
    injection,
    literals,
    names,
    required,
    sentences,
)
from claimledger.validators.context import Context

Check = Callable[[Context], Iterable[Finding]]

ANSWER_CHECKS: Final[list[Check]] = [
    form.check,
    grounding.check,
    denials.check,
    required.check,
    evidence.check,
    sentences.check,
    literals.check,
    names.check,
    responsive.check,
]

RECORD_CHECKS: Final[list[Check]] = [
    injection.check,
]
"""These run even when no answer could be read."""
