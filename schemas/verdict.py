"""The result of checking one response against one record."""

from typing import Final, Literal

from pydantic import BaseModel, ConfigDict, Field

REQUIRES_INVESTIGATION: Final = "Requires investigation"

Status = Literal["verified", "requires_investigation"]


class Frozen(BaseModel):
    """An immutable value. Unknown fields are ignored, so that a newer producer does not break an older reader."""

    model_config = ConfigDict(frozen=True, protected_namespaces=())


class Finding(Frozen):
    """Why a person must look or, as a note, something seen that does not block.

    `cited` and `recorded` are JSON text, since no typed field holds every value that a model may send.
    """

    code: str
    message: str
    claim: int | None = None
    """Index into `Verdict.claims`."""
    field: str | None = None
    cited: str | None = None
    recorded: str | None = None
    withheld: bool = False
    """It rests on data that the model was not shown, so it must not be handed back to the model."""


class Claim(Frozen):
    """One of the model's claims, beside what the record holds. `cited` and `recorded` are JSON text."""

    claim: str | None = None
    """The model's sentence."""
    form: str = "value"
    """`value`, `quote`, `absent` or `malformed`."""
    field: str | None = None
    """The field, or the subject of a denial, as the model wrote it."""
    item: str | None = None
    path: str | None = None
    """The path that `field` resolved to."""
    cited: str | None = None
    recorded: str | None = None
    result: str = "grounded"
    """`grounded`, or the code of the claim's first finding."""


class Verdict(Frozen):
    """What code concluded about a model's answer."""

    status: Status
    verdict: str
    model_verdict: str | None = None
    response: str | None = None
    reasoning: str | None = None
    claims: list[Claim] = Field(default_factory=list)
    facts: list[str] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    notes: list[Finding] = Field(default_factory=list)
    severity: str | None = None
    prose: Literal["screened", "none"] = "screened"


def unjudged(*findings: Finding, response: str | None = None) -> Verdict:
    """The verdict for something that never reached the checks."""
    return Verdict(
        status="requires_investigation", verdict=REQUIRES_INVESTIGATION, findings=list(findings), response=response
    )
