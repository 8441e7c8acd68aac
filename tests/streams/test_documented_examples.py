"""Runs the examples of docs/integrating.md as they are written."""

import re
from pathlib import Path

from services import eventually, run_command

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "integrating.md").read_text()


def ask_model(prompt):
    if "s-2" in prompt:
        raise TimeoutError("no reply in 60 seconds")
    return '{"verdict": "Benign", "claims": [{"claim": "MFA was used", "field": "MfaUsed", "value": true}]}'


def test_the_examples_do_what_the_page_says(wire, tmp_path, monkeypatch):
    (tmp_path / "sign-ins.md").write_text(re.search(r"```markdown\n(.*?)```", PAGE, re.S)[1])
    (tmp_path / "schemas").symlink_to(ROOT / "schemas")
    monkeypatch.chdir(tmp_path)
    for name, value in wire.settings.environment().items():
        monkeypatch.setenv(name, value)
    run_command(wire.settings, "procedure", "publish", "sign-ins.md")
    pipeline, consumer, undoing, plain_producer, plain_consumer, pure = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    closed, reopened = {}, []
    yours = {
        "query_alerts": lambda: [{"Id": "s-1", "MfaUsed": True}, {"Id": "s-2", "MfaUsed": True}],
        "ask_model": ask_model,
        "close_ticket": lambda record_id, key: closed.update({record_id: key}),
        "reopen_ticket": lambda key: reopened.append(key),
    }

    exec(pipeline, dict(yours))
    first = wire.verdict(record_id="s-1", status="verified")
    wire.verdict(record_id="s-2", kind="error")
    exec(consumer, dict(yours))
    assert closed == {"s-1": first["verdict_id"]}

    wire.send("reviews", verdict_id=first["verdict_id"], reviewer="bo", decision="override", verdict="Malicious")
    eventually(lambda: wire.events("review-outcomes"))
    exec(undoing, dict(yours))
    assert reopened == [first["verdict_id"]]

    exec(plain_producer, {})
    wire.report("by-hand-1", state="complete", verified=1)
    closed.clear()
    exec(plain_consumer, dict(yours))
    assert sorted(closed) == ["s-1", "s-9"]

    exec(pure, {})
