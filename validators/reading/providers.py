"""Opening a provider's reply body: what the model said, without its thoughts, and whether the call went wrong."""

from typing import Any, Final

from claimledger.validators.json_text import show

_CUT_OFF: Final = frozenset(
    {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "pause_turn"}
)
_REFUSED: Final = frozenset(
    {"refusal", "content_filter", "content_filtered", "content_policy_violation", "guardrail_intervened", "safety"}
    | {"recitation", "blocklist", "prohibited_content", "spii", "language", "model_armor", "image_safety"}
)
_FINISHED: Final = frozenset(
    {"stop", "end_turn", "stop_sequence", "tool_use", "tool_calls", "function_call", "completed", "complete"}
    | {"eos", "eos_token", "end", "finish", "finished", "tool_call", "succeeded"}
)
_STOP_KEYS: Final = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "completionReason")
_THOUGHTS: Final = frozenset({"thinking", "redacted_thinking", "reasoning", "reasoning_text", "summary_text"})
_NOT_THE_MODEL: Final = frozenset({"user", "system", "developer", "tool"})
_INNER_KEYS: Final = (
    *("choices", "message", "content", "tool_calls", "function", "function_call"),  # OpenAI chat, Anthropic, Ollama
    *("output", "response", "body", "result"),  # OpenAI responses, Bedrock, Ollama generate, lines of a batch
    *("candidates", "parts", "functionCall"),  # Gemini
    *("toolUse", "modelOutput", "results", "outputs"),  # Bedrock
)
_SAID_KEYS: Final = ("text", "outputText", "generation", "completion")
_ARGUMENT_KEYS: Final = ("arguments", "args", "input")


def is_answer(value: Any) -> bool:
    return type(value) is dict and ("verdict" in value or "claims" in value)


class Reply:
    """What a reply body holds. The providers' shapes differ mostly in their key names, so one walk reads them all."""

    def __init__(self, body: Any) -> None:
        self.said: list[str | dict[str, Any]] = []
        """Texts, and answers that came already parsed."""
        self.troubles: dict[str, str] = {}
        """A message for each finding's code."""
        self._read(body)
        if type(body) is dict and _is_bare_error(body):
            self.said.clear()
            self._failed(body.get("message") or body.get("Message") or body.get("detail"))

    def _read(self, node: Any) -> None:
        if type(node) is str or is_answer(node):
            self.said.append(node)
        elif type(node) is list:
            self._read_parts(node)
        elif type(node) is dict and not _is_aside(node):
            self._note_troubles(node)
            for key in _INNER_KEYS:
                self._read(node.get(key))
            self.said.extend(node[key] for key in _SAID_KEYS if type(node.get(key)) is str)
            if "name" in node:
                for key in _ARGUMENT_KEYS:
                    self._read(node.get(key))

    def _read_parts(self, parts: list[Any]) -> None:
        """One text may be split over neighbouring parts."""
        texts: list[str] = []
        for part in parts:
            if type(part) is dict and type(part.get("text")) is str and not _has_stop(part) and not is_answer(part):
                texts += [] if _is_aside(part) else [part["text"]]
            else:
                self._read(part)
        if texts:
            self.said.append("".join(texts))

    def _note_troubles(self, node: dict[str, Any]) -> None:
        for key in _STOP_KEYS:
            # vLLM puts the stop string that it met in `stop_reason`, beside the real `finish_reason`.
            if type(node.get(key)) is str and node[key]:
                self._stopped(node[key])
                break
        if node.get("refusal"):
            self.troubles["model_refused"] = f"The model refused: {show(node['refusal'], 200)}."
        feedback = node.get("promptFeedback") or node.get("prompt_feedback")
        if type(feedback) is dict and (reason := feedback.get("blockReason") or feedback.get("block_reason")):
            self.troubles["model_refused"] = f"The provider blocked the prompt: {show(reason, 80)}."
        if node.get("amazon-bedrock-guardrailAction") == "INTERVENED":
            self._stopped("guardrail_intervened")
        if error := node.get("error") or node.get("Error"):
            self._failed(error)
        elif type(status := node.get("status_code")) is int and status >= 400:
            self._failed(f"status {status}")
        elif node.get("type") in ("errored", "canceled", "expired"):
            self._failed(node["type"])
        elif "output" in node and node.get("status") in ("failed", "cancelled", "queued", "in_progress"):
            self._failed(node["status"])
        if node.get("status") == "incomplete" or node.get("done") is False:
            details = node.get("incomplete_details")
            filtered = type(details) is dict and details.get("reason") == "content_filter"
            self._stopped("content_filter" if filtered else "length")

    def _stopped(self, reason: str) -> None:
        if reason.lower() in _CUT_OFF:
            self.troubles["truncated_response"] = "The provider cut the response off at its length limit."
        elif reason.lower() in _REFUSED:
            self.troubles["model_refused"] = f"The provider stopped the response: {show(reason, 80)}."
        elif reason.lower() not in _FINISHED:
            self._failed(f"it stopped with the reason {reason}")

    def _failed(self, error: Any) -> None:
        if type(error) is dict and str(error.get("code")) in _REFUSED:
            self._stopped(error["code"])
        detail = (error.get("message") or error.get("Message") or error) if type(error) is dict else error
        self.troubles.setdefault("model_error", f"The call to the model failed: {show(detail, 300)}.")


def _has_stop(node: dict[str, Any]) -> bool:
    return any(key in node for key in _STOP_KEYS)


def _is_aside(node: dict[str, Any]) -> bool:
    """A thought, or a turn that is not the model's."""
    kind = str(node.get("type"))
    return (
        bool(node.get("thought"))
        or kind in _THOUGHTS
        or kind.endswith("tool_result")
        or str(node.get("role")) in _NOT_THE_MODEL
    )


def _is_bare_error(body: dict[str, Any]) -> bool:
    """Bedrock and several gateways send `{"message": "…"}` alone."""
    return any(type(body.get(key)) is str for key in ("message", "Message", "detail")) and (
        body.get("object") == "error" or body.keys() <= {"message", "Message", "detail", "__type", "code", "type"}
    )
