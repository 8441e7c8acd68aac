"""The codes that the verifier reports, and whether each blocks a verdict."""

from typing import Final, Literal

Level = Literal["fail", "note", "off"]

ALWAYS_FAIL: Final = frozenset(
    {
        "unreadable_response",
        "truncated_response",
        "model_refused",
        "model_error",
        "off_vocabulary",
        "escalated_by_model",
        "no_claims",
        "malformed_claim",
        "unknown_field",
        "ambiguous_field",
        "withheld_field",
        "value_mismatch",
        "missing_required_evidence",
        "unknown_evidence",  # the citation was never compared, so it is not proven
        "unreadable_event",
        "limit_exceeded",
        "checker_error",
    }
)
"""A procedure's `checks` has no effect on these."""

DEFAULT_LEVELS: Final[dict[str, Level]] = {
    "sentence_mismatch": "fail",
    "unknown_literal": "fail",
    "unresponsive": "fail",
    "denial_contradicted": "fail",
    "denial_unsupported": "fail",
    "denial_forbidden": "fail",
    "below_evidence_floor": "fail",
    "injection_suspected": "fail",
    "repaired": "note",
    "null_field": "note",
    "unknown_name": "note",
    "unchecked_denial": "note",
    "severity_clamped": "note",
    "responsive_score": "note",
}
"""What a procedure's `checks` may change. A code that is in neither table fails."""
