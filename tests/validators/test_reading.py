import json

import pytest
from answers import answer, cite, codes, notes, procedure

from claimledger.validators import verify

RECORD = {"a": 1, "t": "x </think> <think> {"}
GOOD = answer(cite("a", 1))
TEXT = json.dumps(GOOD)
DRAFT = json.dumps(answer(cite("a", 2), verdict="Malicious"))
TAGGED = json.dumps(answer(cite("t", RECORD["t"])))


def chat(finish="stop", **message):
    return {"choices": [{"finish_reason": finish, "message": {"role": "assistant", **message}}]}


def responses(*output, status="completed", **keys):
    return {"object": "response", "status": status, "error": None, "output": list(output), **keys}


def said(**part):
    return {"type": "message", "role": "assistant", "content": [part]}


def anthropic(*content, stop="end_turn"):
    return {"type": "message", "role": "assistant", "content": list(content), "stop_reason": stop}


def gemini(*parts, finish="STOP"):
    return {"candidates": [{"content": {"role": "model", "parts": list(parts)}, "finishReason": finish}]}


def bedrock(*content, stop="end_turn"):
    return {"output": {"message": {"role": "assistant", "content": list(content)}}, "stopReason": stop}


def batch(body, status=200):
    return {"custom_id": "1", "response": {"status_code": status, "body": body}, "error": None}


READABLE = [
    *(
        GOOD,
        TEXT.encode(),
        TEXT.encode("utf-16"),
        "\ufeff" + TEXT,
        [GOOD],
        TEXT + TEXT,
        GOOD | {"error": "x", "choices": []},
    ),
    f"```\n{TEXT}\n```",
    f'Use {{braces}}, 5" nails and {{"error": "denied"}}: {TEXT} Done :}}',
    f"<think>{DRAFT}</think>{TEXT}",
    f"<THINKING>{DRAFT[:30]}</THINKING>{TEXT}",
    f"Maybe {DRAFT}</think>{TEXT}",
    f"Maybe {DRAFT[:30]}</think>{TEXT}",
    f"Maybe {DRAFT[:27]}</think>{TEXT}",
    f"[THINK]{DRAFT}[/THINK]{TEXT}",
    *(TAGGED, f"Here: {TAGGED}", f"<think>hm</think>{TAGGED}"),
    '{"verdict": "No violation", ' + TEXT[1:],
    {"name": "file", "arguments": TEXT},
    f"<tool_call>{json.dumps({'name': 'file', 'arguments': GOOD})}</tool_call>",
    chat(content=TEXT, refusal=None, reasoning_content=DRAFT, reasoning=DRAFT),
    chat("tool_calls", content=None, tool_calls=[{"type": "function", "function": {"name": "f", "arguments": TEXT}}]),
    chat("function_call", function_call={"name": "f", "arguments": TEXT}),
    chat(content=[{"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]}, {"type": "text", "text": TEXT}]),
    responses(
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": DRAFT}], "content": [{"text": DRAFT}]},
        said(type="output_text", text=TEXT),
        text={"format": {"type": "text"}},
        instructions=DRAFT,
    ),
    responses({"type": "function_call", "name": "f", "arguments": TEXT}),
    responses({"type": "web_search_call", "status": "failed"}, said(type="output_text", text=TEXT)),
    batch(chat(content=TEXT)),
    anthropic(
        {"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": TEXT[:9]}, {"type": "text", "text": TEXT[9:]}
    ),
    {"custom_id": "1", "result": {"type": "succeeded", "message": anthropic({"type": "text", "text": TEXT})}},
    gemini({"text": DRAFT, "thought": True}, {"text": TEXT, "thoughtSignature": "x"}),
    gemini({"functionCall": {"name": "f", "args": GOOD}}),
    bedrock({"reasoningContent": {"reasoningText": {"text": DRAFT}}}, {"text": TEXT}),
    bedrock({"toolUse": {"name": "f", "input": GOOD}}, stop="tool_use"),
    {"message": {"role": "assistant", "content": TEXT, "thinking": DRAFT}, "done": True, "done_reason": "stop"},
    {"message": {"content": "", "tool_calls": [{"function": {"name": "f", "arguments": GOOD}}]}, "done": True},
    {"response": TEXT, "thinking": DRAFT, "done": True},
]
FAILING = {
    "unreadable_response": [
        *(
            None,
            "",
            "Fine.",
            "{}",
            "4",
            "null",
            b"\xff\xfe\xfd",
            {"draft": GOOD},
            TEXT + DRAFT,
            [GOOD, json.loads(DRAFT)],
        ),
        *(TEXT.replace('"', "'"), TEXT.replace("1}", "1,,}"), TEXT.replace("1}", '1, "value": true}')),
        *(f"<think>{TEXT}</think>", f"{TEXT}</think>", f"{TEXT} or {{'verdict': 'Malicious'}}"),
        *(chat(content=None, reasoning_content=TEXT), gemini({"text": TEXT, "thought": True}), {"choices": []}),
        {"choices": chat(content=TEXT)["choices"] + chat(content=DRAFT)["choices"]},
        anthropic({"type": "text", "text": DRAFT}, {"type": "tool_use", "name": "f", "input": GOOD}),
    ],
    "truncated_response": [
        *(TEXT[:-1], TEXT[:20], "{", f"```json\n{TEXT[:-2]}", f"{TEXT} or {DRAFT[:20]}", f"<think>{TEXT}", f"[{TEXT},"),
        *(
            TAGGED[:-3],
            '{"x": ' + TEXT,
            chat(content=TEXT[:-1]),
            chat("length", content=TEXT),
            gemini(finish="MAX_TOKENS"),
        ),
        *(anthropic({"type": "text", "text": TEXT}, stop="max_tokens"), bedrock({"text": TEXT}, stop="max_tokens")),
        responses(
            said(type="output_text", text=TEXT), status="incomplete", incomplete_details={"reason": "max_output_tokens"}
        ),
        *({"response": TEXT, "done": True, "done_reason": "length"}, {"response": TEXT, "done": False}),
    ],
    "model_refused": [
        *(chat(refusal="No."), chat("content_filter", content=TEXT), responses(said(type="refusal", refusal="No."))),
        responses(status="incomplete", incomplete_details={"reason": "content_filter"}),
        *(anthropic(stop="refusal"), gemini(finish="SAFETY"), gemini(finish="RECITATION")),
        *({"promptFeedback": {"blockReason": "OTHER"}}, bedrock({"text": TEXT}, stop="guardrail_intervened")),
        *({"error": {"code": "content_filter", "message": "x"}}, "I can't help with that."),
    ],
    "model_error": [
        *(
            {"error": {"message": "x", "failed_generation": TEXT}},
            {"error": "model not found"},
            {"message": "Too many"},
        ),
        *({"type": "error", "error": {"type": "overloaded_error"}}, [{"error": {"code": 429}}], batch({}, 429)),
        *({"custom_id": "1", "response": None, "error": {"code": "expired"}}, {"result": {"type": "expired"}}),
        *(responses(status="failed"), gemini(finish="MALFORMED_FUNCTION_CALL"), chat("error", content=TEXT)),
    ],
    "limit_exceeded": ["[" * 100_000, '{"a":' * 200 + "1" + "}" * 200, "x" * 900_001],
    "off_vocabulary": [{"claims": GOOD["claims"]}, GOOD | {"verdict": ["Malicious"]}, GOOD | {"verdict": "No"}],
    "no_claims": [{"verdict": "Malicious"}, GOOD | {"claims": None}, GOOD | {"claims": "[]"}],
    "malformed_claim": [GOOD | {"claims": "a is 1"}, GOOD | {"claims": cite("a", 1)}],
}


def forms(response):
    return [response, json.dumps(response, indent=1)] if isinstance(response, dict | list) else [response]


@pytest.mark.parametrize("response", READABLE, ids=range(len(READABLE)))
def test_wrappers_are_removed(response):
    for form in forms(response):
        verdict = verify(procedure(), RECORD, form)
        assert (codes(verdict), notes(verdict), verdict.verdict) == ([], [], "No violation")
        assert not isinstance(form, str) or verdict.response == form


@pytest.mark.parametrize(
    ("code", "response"),
    [pytest.param(code, r, id=f"{code}-{n}") for code in FAILING for n, r in enumerate(FAILING[code])],
)
def test_failures_are_named(code, response):
    for form in forms(response):
        found = codes(verify(procedure(), RECORD, form))
        assert code in found and "checker_error" not in found


@pytest.mark.parametrize(
    "response",
    [
        TEXT.replace("}]", "},\n]"),
        json.dumps(TEXT),
        GOOD | {"claims": json.dumps(GOOD["claims"])},
        '{"reasoning": "Line one\nline two", ' + TEXT[1:],
    ],
)
def test_repairs_are_noted(response):
    verdict = verify(procedure(), RECORD, response)
    assert (codes(verdict), notes(verdict)) == ([], ["repaired"])


def test_every_cut_of_an_answer_fails():
    for text in (TEXT, TAGGED):
        assert all(verify(procedure(), RECORD, text[:end]).findings for end in range(len(text)))


def test_half_a_surrogate_pair_is_spelled_out():
    half = "\ud83d"
    response = answer(cite(half, half, half, item=half), cite("k", "x"), {"absent": half}, reasoning=half, verdict=half)
    for form in (response, json.dumps(response), json.dumps(response, ensure_ascii=False)):
        verdict = verify(procedure(), {half: half, "k": half}, form)
        assert "checker_error" not in codes(verdict) and verdict.model_dump_json().encode()
