"""A real worker, `serve` and Chromium, shared by the tests in this folder. Each test brings its own procedure."""

import json

import httpx
import pytest
from browser import chromium_path
from console_forms import PASSWORD
from playwright.sync_api import expect, sync_playwright
from services import eventually, running

from claimledger.ops.auth.accounts import Accounts
from claimledger.ops.auth.local import local_token
from claimledger.ops.local.ports import free_port
from claimledger.streams import Client
from claimledger.validators import Procedure

PROCEDURE = """---
id: {name}
version: {version}
author: Author@Example.com
verdicts: [Benign, Malicious]
withheld: [secret]
---
{instructions}
"""


class Console:
    def __init__(self, settings):
        self.settings = settings
        self.url = settings.console_url

    def get(self, path, **params):
        headers = {"Authorization": f"Bearer {local_token(self.settings.home)}"}
        return httpx.get(self.url + path, params=params, headers=headers, follow_redirects=True, timeout=60)

    def shows(self, text, path, **params):
        """Waits until the page holds `text`."""
        eventually(lambda: text in self.get(path, **params).text, interval=0.5, what=f"{text!r} on {path} {params}")

    def procedure(self, name, version=1, instructions="Judge the alert."):
        return Procedure.parse(PROCEDURE.format(name=json.dumps(name), version=version, instructions=instructions))

    def answer(self, files, verdict="Benign", claim="The files were counted"):
        return {"verdict": verdict, "claims": [{"claim": claim, "field": "files", "value": files}]}

    def judge(self, name, cases, *, procedure=None, run_id=None, **options):
        """Sends pairs of an alert and its answer, or None for no answer, and waits for the answers' verdicts."""
        run_id, procedure = run_id or name, procedure or self.procedure(name)
        with Client(self.settings) as client, client.run(name, procedure, run_id=run_id, **options) as run:
            run.found([alert for alert, _ in cases], site_field="site", subject_field="user", url_field="url")
            answered = [(alert["id"], answer) for alert, answer in cases if answer]
            for record_id, answer in answered:
                run.respond(record_id, answer, model=name, input_tokens=1000, output_tokens=100)

        def judged():
            return len(self.get("/queue.csv", view="all", run=run_id).text.splitlines()) > len(answered)

        eventually(judged, interval=0.5)


@pytest.fixture(scope="module")
def console(new_settings):
    port = free_port()
    with new_settings(console_url=f"http://127.0.0.1:{port}", deadline_seconds=300) as settings:
        (settings.home / "settings.toml").write_text("[prices]\npriced = {input = 3, output = 15}\n")
        for name, role in (("ana", "reviewer"), ("author", "reviewer"), ("viewer", "viewer")):
            Accounts(settings.home).save(f"{name}@example.com", role, PASSWORD)
        with running(settings, "worker"), running(settings, "serve", "--port", port):
            made = Console(settings)
            eventually(lambda: _answers(made), interval=0.5)
            yield made


def _answers(console):
    try:
        return console.get("/healthz").is_success
    except httpx.TransportError:
        return False


@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
def signed_in(console, chromium):
    """Opens a page as that account. The test fails on a script error, a blocked resource or a foreign request."""
    contexts, trouble = [], []

    def open_page(name="ana", **options):
        contexts.append(chromium.new_context(base_url=console.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith(console.url) or trouble.append(request.url))
        page.goto("/procedures")
        page.get_by_label("Name").fill(f"{name}@example.com")
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_navigation(url="**/procedures"):
            page.keyboard.press("Enter")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []
