"""An OpenAI-compatible server on loopback that does as a test's script says, and a small procedure to ask it about."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from claimledger.validators import Procedure

KEY = "sk-test-0123456789abcdef"


def procedure_text(version=1, more="", name="mail", limit=100):
    return f"""---
id: {name}
version: {version}
author: author@example.com
verdicts: [Benign, Violation]
withheld: [badge, prior_cases]
attacker_writable: [title]
{more}
---
A message with more than {limit} cards is a violation.
"""


PROCEDURE = Procedure.parse(procedure_text())


def alert(name, cards=1, **more):
    return {"id": name, "cards": cards, "title": "Refunds", "badge": "B-70437", "prior_cases": 2, **more}


def answer(cards=1, verdict="Benign", *more_claims):
    return json.dumps({"verdict": verdict, "claims": [{"field": "cards", "value": cards}, *more_claims]})


@dataclass
class Request:
    body: dict
    headers: dict
    path: str
    at: float

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]

    @property
    def turn(self):
        """1 for a first answer, 2 after one bounce, and so on."""
        return len(self.body["messages"]) // 2 + 1

    def shown(self, path):
        return json.loads(re.search(rf"^{re.escape(path)} = (.*)$", self.prompt, re.MULTILINE)[1])


@dataclass
class Raw:
    """A reply as it goes on the wire. With `drip`, a byte at a time; with the status 0, the connection just closes."""

    status: int
    body: str = '{"error": {"message": "scripted"}}'
    headers: dict = field(default_factory=dict)
    drip: float = 0


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], "usage": {"prompt_tokens": 120, "completion_tokens": 30}}))


def honest(request):
    """Follows the procedure, and cites the record truly."""
    cards, limit = request.shown("cards"), int(re.search(r"more than (\d+) cards", request.prompt)[1])
    return answer(cards, "Violation" if cards > limit else "Benign")


def in_turn(*replies):
    """A script that gives these replies, and then the last for ever."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class ScriptedModel:
    """`script(request)` returns the model's text or a Raw, and may block. It can be replaced at any time."""

    def __init__(self, script=honest):
        self.script = script
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                reply = model._reply(Request(body, dict(self.headers), self.path, time.monotonic()))
                with suppress(ConnectionError):
                    _write(self, reply)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {
            "CLAIMLEDGER_JUDGE_ENDPOINT": self.url,
            "CLAIMLEDGER_JUDGE_MODEL": "scripted",
            "CLAIMLEDGER_JUDGE_API_KEY": KEY,
            "CLAIMLEDGER_JUDGE_BACKOFF_SECONDS": "0.01",
            "CLAIMLEDGER_JUDGE_GRACE_SECONDS": "0",
            "CLAIMLEDGER_JUDGE_REQUESTS_PER_MINUTE": "60000",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def asked(self):
        """The id of the alert in each request so far."""
        return [request.shown("id") for request in self.requests]

    def _reply(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            reply = self.script(request)
        finally:
            with self._lock:
                self._at_once -= 1
        return reply if isinstance(reply, Raw) else completion(reply)


def _write(handler, reply):
    if not reply.status:
        return
    body = reply.body.encode()
    handler.send_response_only(reply.status)
    for name, value in {"Content-Length": len(body), **reply.headers}.items():
        handler.send_header(name, str(value))
    handler.end_headers()
    for piece in [body[at : at + 1] for at in range(len(body))] if reply.drip else [body]:
        handler.wfile.write(piece)
        time.sleep(reply.drip)


def events_on(broker, *topics):
    """Every event on these topics now."""
    from claimledger.streams.kafka import Reader

    with Reader(broker) as reader:
        batches = reader.read(broker.starts(topics), broker.ends(topics))
        return [broker.codec.decode(message.topic, message.value) for batch in batches for message in batch]
