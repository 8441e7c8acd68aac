"""The judge against a real model behind llama.cpp's server. It downloads about 1 GB, so it runs only when named:

    make test ARGS="-s tests/real_model/check_small_model.py"

It asserts what must hold of any model, and prints what the verifier said of this one's answers.
"""

import json
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import httpx
import pytest
from scripted_model import KEY, events_on
from services import eventually, run_command, running

from claimledger.ops.local import conda
from claimledger.ops.local.cache import cached
from claimledger.ops.local.child import Child
from claimledger.ops.local.ports import free_port
from claimledger.streams import Client

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
PROCEDURE = """---
id: mail-triage
version: 1
author: author@example.com
verdicts: [No violation, Policy violation]
withheld: [id, badge]
---
You triage alerts about email. The verdict is "Policy violation" when `approved` is false and `cards` is above 0.
Otherwise it is "No violation". Cite `approved` and `cards`. Be brief.
"""
RECIPIENTS = [
    ("billing@example.com", True),
    ("audit@example.net", True),
    ("home@example.org", False),
    ("press@example.org", False),
]
ALERTS = {
    f"m{number}": {"id": f"m{number}", "badge": f"B-704{number}", "to": to, "approved": approved, "cards": cards}
    for number, ((to, approved), cards) in enumerate(product(RECIPIENTS, [0, 14, 212]))
}


def convert(folder):
    python = folder / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "gguf", "huggingface_hub"], check=True)
    subprocess.run([python, Path(__file__).with_name("to_gguf.py"), MODEL, folder / "model.gguf"], check=True)


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    server = conda.install("llama.cpp * cpu*") / "llama-server"
    weights, port = cached(MODEL.split("/")[1], convert) / "model.gguf", free_port()
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --threads 1 --parallel 1 --ctx-size 4096".split()
    child = Child(["nice", server, "--model", weights, *options], tmp_path_factory.mktemp("llama") / "server.log")

    def ready():
        if child.exit_code is not None:
            raise RuntimeError(child.last_words())
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health").is_success
        except httpx.TransportError:
            return False

    try:
        eventually(ready)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        child.stop()


def test_a_night_with_a_small_model(endpoint, new_settings, tmp_path):
    procedure, alerts = tmp_path / "procedure.md", tmp_path / "alerts.jsonl"
    procedure.write_text(PROCEDURE)
    alerts.write_text("".join(json.dumps(alert) + "\n" for alert in ALERTS.values()))
    flags = ["--endpoint", endpoint, "--model", MODEL, "--concurrency", 1, "--attempts", 2, "--max-tokens", 200]
    env = {
        "CLAIMLEDGER_JUDGE_API_KEY": KEY,
        "CLAIMLEDGER_JUDGE_REQUEST": '{"temperature": 0}',
        "CLAIMLEDGER_JUDGE_TIMEOUT_SECONDS": "600",
    }
    with (
        new_settings(deadline_seconds=3600, horizon_seconds=7200, window_seconds=60, partitions=1) as settings,
        running(settings, "worker"),
        running(settings, "judge", *flags, env=env),
    ):
        broker = Client(settings).broker
        run_command(settings, "publish", "--run", "night", "--procedure", procedure, "--records", alerts)
        eventually(lambda: sum(each.final for each in events_on(broker, "responses")) == len(ALERTS), 3000, 10)
        responses = events_on(broker, "responses")
        eventually(lambda: len(events_on(broker, "verified", "requires-investigation")) == len(responses))
        verdicts = events_on(broker, "verified", "requires-investigation")
        eventually(lambda: any(each.state == "complete" for each in events_on(broker, "reconciliation")))

    report(responses, verdicts)
    assert all(each.input_tokens and each.output_tokens and not each.error for each in responses)
    assert {each.kind for each in verdicts} == {"answer"}
    assert not any("B-704" in each.model_dump_json() for each in verdicts)
    for verdict in verdicts:
        for claim in verdict.claims if verdict.status == "verified" else ():
            if claim.form != "absent":
                held = json.dumps(ALERTS[verdict.record_id][claim.path])
                assert claim.cited.strip('"').lower() in held.lower()


def report(responses, verdicts):
    def is_right(verdict):
        alert = ALERTS[verdict.record_id]
        return verdict.verdict == ("Policy violation" if alert["cards"] and not alert["approved"] else "No violation")

    print(f"\n{MODEL}")
    for verdict in sorted(verdicts, key=lambda each: (each.attempt, each.record_id)):
        words = json.dumps(verdict.response[:700])
        print(f"  {verdict.record_id}.{verdict.attempt} {[each.code for each in verdict.findings]} {words}")
    for attempt in (1, 2):
        made = [each for each in verdicts if each.attempt == attempt]
        verified = [each for each in made if each.status == "verified"]
        codes = Counter(code for each in made for code in {finding.code for finding in each.findings})
        right = sum(map(is_right, verified))
        print(
            f"attempt {attempt}: {len(made)} answers, {len(verified)} verified, {right} of those right; {dict(codes)}"
        )
    tokens_in, tokens_out = (
        sum(getattr(r, name) or 0 for r in responses) for name in ("input_tokens", "output_tokens")
    )
    print(f"tokens: {tokens_in} in, {tokens_out} out")
