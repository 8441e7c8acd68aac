"""Reading a response down to its one answer. Nothing is completed or guessed."""

import re
from dataclasses import dataclass, field
from typing import Any, Final

from claimledger.schemas.errors import UnreadableError
from claimledger.schemas.verdict import Finding
from claimledger.validators.json_text import as_text, canonical, clip
from claimledger.validators.reading.objects import objects_in
from claimledger.validators.reading.providers import Reply, is_answer

_MAX_WRAPPERS: Final = 4
_REPLY_KEYS: Final = ("choices", "candidates", "role", "stopReason", "done", "output")
_REFUSAL: Final = re.compile(
    r"\b(?:I|we) (?:can(?:no|['’])t|won['’]t|(?:am|are) unable to|must decline to) (?:help|assist|comply|provide)"
    r"|\bI['’]m (?:unable|not able) to (?:help|assist|comply|provide)",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Reading:
    text: str | None = None
    """The response as it came."""
    answer: dict[str, Any] | None = None
    findings: list[Finding] = field(default_factory=list)


def read(response: object) -> Reading:
    """A reading without an answer always has a finding that says why."""
    reading = Reading()
    troubles: dict[str, str] = {}
    repairs: list[str] = []
    try:
        reading.text = "" if response is None else as_text(response, "response", "unreadable_response")
        answers = _answers_in(reading.text, troubles, repairs, 0)
        if len(answers) > 1 and len(set(map(canonical, answers))) > 1:
            raise UnreadableError("The response holds two different answers. Send one.", "unreadable_response")
        if answers:
            reading.answer = _with_claims_decoded(answers[0], repairs)
    except UnreadableError as error:
        troubles.setdefault(error.code, str(error))
        if reading.text is None and isinstance(response, str | bytes):
            start = response[:10_000]
            reading.text = (start if isinstance(start, str) else start.decode(errors="backslashreplace")) + "…"
    if reading.answer is None and not troubles:
        if _REFUSAL.search(reading.text or "", 0, 1000):
            troubles["model_refused"] = "The model declined to answer."
        troubles["unreadable_response"] = 'The response holds no JSON object with "verdict" and "claims".'
    if troubles or repairs:
        reading.findings = [Finding(code=code, message=clip(message)) for code, message in troubles.items()]
        reading.findings += [Finding(code="repaired", message=repair) for repair in dict.fromkeys(repairs)]
    return reading


def _answers_in(text: str, troubles: dict[str, str], repairs: list[str], depth: int) -> list[dict[str, Any]]:
    answers = []
    for value in objects_in(text, repairs):
        if is_answer(value):
            answers.append(value)
        elif depth < _MAX_WRAPPERS:
            reply = Reply(value)
            if not depth and text.lstrip().removeprefix("\ufeff").startswith(("{", "[")):
                troubles |= reply.troubles
            elif reply.said and (type(value) is not dict or not value.keys().isdisjoint(_REPLY_KEYS)):
                troubles |= reply.troubles  # otherwise it is a piece of the record, quoted in prose
            for said in reply.said:
                answers += _answers_in(said, troubles, repairs, depth + 1) if isinstance(said, str) else [said]
            if type(value) is str and answers:
                repairs.append("The answer was encoded as a string.")
    return answers


def _with_claims_decoded(answer: dict[str, Any], repairs: list[str]) -> dict[str, Any]:
    claims = answer.get("claims")
    if type(claims) is str and claims.lstrip().startswith("["):
        inner = objects_in(f'{{"claims": {claims}}}', repairs)
        if len(inner) == 1 and inner[0].keys() == {"claims"}:
            repairs.append("`claims` was encoded as a string.")
            return {**answer, **inner[0]}
    return answer
