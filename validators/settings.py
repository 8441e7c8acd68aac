"""The parts of a procedure's front matter that have keys of their own."""

from functools import cached_property
from typing import Annotated, Any

import re2
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, field_validator

from claimledger.validators.record.paths import parse


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _is_path(path: str) -> str:
    if not parse(path) or path.count("[") != path.count("]"):
        raise ValueError(f"`{path}` is not a path")
    return path


def _compile(pattern: str) -> Any:
    """RE2 matches in linear time, whatever the pattern."""
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    try:
        return re2.compile(f"(?m){pattern}", options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"`{pattern}` is no RE2 pattern (no look-around or back-references): {reason}") from None


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_one_or_many)]
FieldPath = Annotated[Text, AfterValidator(_is_path)]
FieldPaths = Annotated[tuple[FieldPath, ...], BeforeValidator(_one_or_many)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Raw(Settings):
    """The source text that a subject's fields were extracted from, and what would betray the subject there."""

    field: FieldPath
    patterns: Annotated[tuple[Annotated[str, Field(min_length=1)], ...], BeforeValidator(_one_or_many)] = ()

    @field_validator("patterns")
    @classmethod
    def _must_compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            _compile(pattern)
        return patterns

    @cached_property
    def compiled(self) -> list[Any]:
        return [_compile(pattern) for pattern in self.patterns]


class Subject(Settings):
    """Something that a denial can be about."""

    words: Texts = ()
    fields: FieldPaths = ()
    raw: Raw | None = None


class Evidence(Settings):
    items: FieldPath
    id: FieldPath = "id"
    floor: int = Field(default=1, ge=0)
    reach_by: FieldPath | None = None


class Responsive(Settings):
    question: FieldPath
    threshold: float = Field(default=0.6, ge=0, le=1)


class Words(Settings):
    """Additions to the sentence screen's word lists."""

    synonyms: tuple[Texts, ...] = ()
    """Groups of words that name the same thing."""
    opposites: tuple[tuple[Texts, Texts], ...] = ()
    """Pairs of states, the one that means "yes" first."""
    roles: tuple[tuple[Texts, ...], ...] = ()
    """Groups of roles that tell sibling fields apart."""
    known: Texts = ()
    """Names and identifiers that an answer may use although no record holds them."""


class Fixture(Settings):
    """A record whose right verdict is known, and perhaps a recorded response. Never shown to the model."""

    name: Text
    record: dict[str, Any] | str
    verdict: Text
    response: dict[str, Any] | str | None = None
