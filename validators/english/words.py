"""A word, and the marks by which a check can tell at a glance that a sentence holds nothing for it."""

from typing import Final

NEGATION: Final = 1
"""A negator, or a word with a negative prefix."""
DENYING: Final = 2
"""A word that may open a denial."""
STATE: Final = 4
"""A word with an opposite or an alternative."""
ROLE: Final = 8
NUMBER: Final = 16
IDENTIFIER: Final = 32
HEDGE: Final = 64

ENDS_CLAUSE: Final = frozenset({"punctuation", "boundary"})

Sides = dict[int, int]
"""For each line of a word list that holds a word: the side that it is on."""

Role = tuple[int, int]
"""A line of roles.txt, and a side of it."""


class Word:
    """A word or a set phrase. The lexicon fills in what its lists say; one object serves every use of the word."""

    __slots__ = (
        "alternatives",
        "concept",
        "kind",
        "marks",
        "name_roles",
        "negative",
        "roles",
        "states",
        "stem",
        "text",
    )

    def __init__(self, text: str, kind: str = "content", marks: int = 0) -> None:
        self.text = self.stem = self.concept = text
        self.kind = kind
        """`content`, `number`, `identifier`, `quotation`, `punctuation`, or a list's name in grammar.txt."""
        self.marks = marks
        self.negative = False
        """It has a prefix such as "un". Its concept is that of the word without."""
        self.states: Sides = {}
        self.alternatives: Sides = {}
        self.roles: Sides = {}
        self.name_roles: Sides = {}
        """Its roles in a field's name, where `from` and `by` have one too."""

    def __repr__(self) -> str:
        return f"<{self.kind} {self.concept}>"
