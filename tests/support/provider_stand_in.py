"""An OpenID Connect provider on loopback that signs in whoever a test says, and can be made to lie."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT = {"client_id": "console", "client_secret": "a-secret"}


def new_key():
    return RSAKey.generate_key(2048, {"kid": "1"})


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.key = new_key()
        self.codes = {}
        self.userinfo = {}

    def authorize(self, url, claims, *, userinfo=None, key=None):
        """What the person does at `url`. Returns where their browser is sent back to."""
        asked = dict(parse_qsl(urlsplit(url).query))
        now = int(time.time())
        standard = {"iss": self.issuer, "sub": "1", "aud": asked["client_id"], "iat": now, "exp": now + 600}
        claims = standard | {"nonce": asked["nonce"]} | claims
        code = secrets.token_hex(8)
        self.codes[code] = asked, jwt.encode({"alg": "RS256", "kid": "1"}, claims, key or self.key)
        self.userinfo = {"sub": "1", **(userinfo or {})}
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        endpoints = {f"{name}_endpoint": f"{issuer}/{name}" for name in ("authorization", "token", "userinfo")}
        documents = {
            "/.well-known/openid-configuration": {"issuer": issuer, "jwks_uri": f"{issuer}/keys", **endpoints},
            "/keys": {"keys": [self.server.key.as_dict(private=False)]},
            "/userinfo": self.server.userinfo,
        }
        self._answer(200, documents[self.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, id_token = self.server.codes.pop(form.get("code"), ({}, None))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        client = base64.b64decode(self.headers["Authorization"].split()[1]).decode()
        if client == ":".join(CLIENT.values()) and challenge.decode() == asked.get("code_challenge"):
            self._answer(200, {"access_token": "opaque", "token_type": "Bearer", "id_token": id_token})
        else:
            self._answer(400, {"error": "invalid_grant"})

    def _answer(self, status, document):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())

    def log_message(self, *_):
        pass


@contextmanager
def running_provider():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        yield provider
        provider.shutdown()
