"""The lists of grammar.txt that are matched by concept, so that inflections and synonyms count."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Groups:
    """grammar.txt says what each is for."""

    abstract: frozenset[str]
    acting_on: frozenset[str]
    advising: frozenset[str]
    attribute: frozenset[str]
    changing: frozenset[str]
    comparing: frozenset[str]
    countable: frozenset[str]
    counting: frozenset[str]
    document: frozenset[str]
    doing: frozenset[str]
    event: frozenset[str]
    firing: frozenset[str]
    general: frozenset[str]
    getting: frozenset[str]
    labelling: frozenset[str]
    light: frozenset[str]
    limit: frozenset[str]
    marked: frozenset[str]
    modifier: frozenset[str]
    moving: frozenset[str]
    numbered: frozenset[str]
    off: frozenset[str]
    optional: frozenset[str]
    other: frozenset[str]
    outcome: frozenset[str]
    permitting: frozenset[str]
    recording: frozenset[str]
    saying: frozenset[str]
    sharing: frozenset[str]
    sizing: frozenset[str]
    sorting: frozenset[str]
    spawning: frozenset[str]
    stopping: frozenset[str]
    switch: frozenset[str]
    timing: frozenset[str]
    trace: frozenset[str]
    vague: frozenset[str]
    verdict: frozenset[str]
    wrapper: frozenset[str]
