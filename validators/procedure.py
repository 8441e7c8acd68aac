"""A procedure: what the model is asked, what it is shown, and how its answer is checked."""

import difflib
import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, ValidationError, model_validator

from claimledger.schemas.verdict import REQUIRES_INVESTIGATION
from claimledger.validators import prompt
from claimledger.validators.codes import ALWAYS_FAIL, DEFAULT_LEVELS, Level
from claimledger.validators.english.lexicon import Lexicon, lexicon_with
from claimledger.validators.front_matter import ProcedureError, normalise, split
from claimledger.validators.record.values import fold
from claimledger.validators.record.view import View
from claimledger.validators.settings import (
    Evidence,
    FieldPaths,
    Fixture,
    Responsive,
    Settings,
    Subject,
    Text,
    Texts,
    Words,
)


def _levels_without_reach(value: Any) -> Any:
    return dict.fromkeys(value, 0) if isinstance(value, list) and all(isinstance(v, str) for v in value) else value


class Procedure(Settings):
    """A Markdown file with YAML front matter. Make one with `load` or `parse`, which raise ProcedureError."""

    id: Text
    version: Text
    authors: Texts = Field(alias="author", min_length=1)
    verdicts: Texts = Field(min_length=1)
    fields: FieldPaths | None = None
    withheld: FieldPaths = ()
    max_items: int | None = Field(default=None, ge=1)
    attacker_writable: FieldPaths = ()
    requires: dict[Text, FieldPaths] = Field(default_factory=dict)
    prose: Literal["screened", "none"] = "screened"
    denials: Literal["checked", "strict", "forbidden"] = "checked"
    subjects: dict[Text, Subject] = Field(default_factory=dict)
    evidence: Evidence | None = None
    severity: Annotated[dict[Text, NonNegativeInt], BeforeValidator(_levels_without_reach)] = Field(
        default_factory=dict
    )
    responsive: Responsive | None = None
    checks: dict[Text, Level] = Field(default_factory=dict)
    words: Words = Words()
    fixtures: tuple[Fixture, ...] = Field(default=(), repr=False)
    text: str = Field(repr=False)
    """The whole file, normalised."""
    instructions: str = Field(repr=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls.parse(Path(path).read_bytes())
        except OSError as error:
            raise ProcedureError(f"{path}: {error.strerror}.") from None
        except ProcedureError as error:
            raise ProcedureError(f"{path}: {error}") from None

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        text = normalise(text)
        keys, instructions = split(text)
        for reserved in keys.keys() & {"text", "instructions"}:
            raise ProcedureError(f"Unknown key `{reserved}`. Instructions go below the front matter.")
        try:
            return cls.model_validate({**keys, "text": text, "instructions": instructions})
        except ValidationError as error:
            raise ProcedureError(" ".join(dict.fromkeys(map(_explain, error.errors())))) from None

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        for key, names in (("verdicts", self.verdicts), ("severity", self.severity)):
            if len(set(map(fold, names))) < len(names):
                raise ValueError(f"`{key}` names one twice")
        for key, verdicts in (("requires", self.requires), ("fixtures", [f.verdict for f in self.fixtures])):
            for verdict in verdicts:
                if not self.spelling(verdict):
                    raise ValueError(f"`{key}` names `{verdict}`, which is not one of the verdicts")
        for code in self.checks.keys() - DEFAULT_LEVELS.keys() - ALWAYS_FAIL:
            raise ValueError(
                f"`checks` names `{code}`, which is no code of the verifier's{_hint(code, DEFAULT_LEVELS)}"
            )
        return self

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Procedure) and all(
            getattr(self, key) == getattr(other, key) for key in Procedure.model_fields
        )

    @cached_property
    def digest(self) -> str:
        """SHA-256 of `text`, in hex."""
        return hashlib.sha256(self.text.encode()).hexdigest()

    @cached_property
    def denying_verdicts(self) -> tuple[str, ...]:
        """Verdicts such as "No violation", case-folded."""
        return tuple(verdict for verdict in map(fold, self.verdicts) if verdict.startswith(("no ", "not ")))

    @property
    def lexicon(self) -> Lexicon:
        """The screen's word lists, with this procedure's `words`."""
        return lexicon_with(self.words)

    @cached_property
    def own_words(self) -> str:
        """What an answer may repeat from the procedure, case-folded. Its fixtures are no part of that."""
        settings = self.model_dump(exclude={"text", "fixtures", "instructions"}, exclude_defaults=True)
        return fold("\n".join([self.instructions, REQUIRES_INVESTIGATION, *_texts_in(settings)]))

    def spelling(self, verdict: str) -> str | None:
        """The procedure's own spelling of a verdict, or None when it allows no such verdict."""
        if verdict in self.verdicts and fold(verdict) != fold(REQUIRES_INVESTIGATION):
            return verdict
        return next((known for known in (REQUIRES_INVESTIGATION, *self.verdicts) if fold(known) == fold(verdict)), None)

    def level(self, code: str) -> Level:
        """Whether a code blocks a verdict, is only noted, or is dropped."""
        return "fail" if code in ALWAYS_FAIL else self.checks.get(code) or DEFAULT_LEVELS.get(code, "fail")

    def view(self, record: object) -> dict[str, Any]:
        """What the model is shown, from path to value. Raises UnreadableError when the record is no JSON object."""
        return View(record, self.fields, self.withheld, self.max_items).flat()[0]

    def prompt(self, record: object) -> str:
        """The instructions, the form of the answer, and the view. Raises as `view` does."""
        return prompt.write(self, *View(record, self.fields, self.withheld, self.max_items).flat())

    def answer_schema(self) -> dict[str, Any]:
        """The answer's JSON Schema, for structured output or a tool's parameters."""
        return prompt.answer_schema(self)


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.items())
    return [text for part in value for text in _texts_in(part)] if isinstance(value, list | tuple) else [str(value)]


def _hint(word: str, choices: Any) -> str:
    near = difflib.get_close_matches(word, list(choices), n=1)
    return f" (did you mean `{near[0]}`?)" if near else ""


def _explain(error: Any) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"Unknown key `{key}`{_hint(key, {'author', *Procedure.model_fields} - {'authors', 'text'})}."
    if error["type"] == "missing":
        return f"The key `{key}` is required."
    reason = error["msg"].removeprefix("Value error, ").replace("Tuple", "List").replace("tuple", "list")
    return f"`{key}`: {reason}." if key else f"{reason}."
