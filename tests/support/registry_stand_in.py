"""A stand-in for a Schema Registry: the few routes of its REST API that serializers use, on loopback."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class RegistryStandIn(ThreadingHTTPServer):
    """Use in `with`. Set `failure` to (status, body) to answer every request so, or `read_only` to refuse changes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.schemas, self.subjects = [], {}
        self.failure, self.read_only, self.authorization = None, False, None
        self.requests = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def answer(self, method, path, body):
        if found := re.fullmatch(r"/schemas/ids/(\d+)", path):
            known = 0 < int(found[1]) <= len(self.schemas)
            return (200, self.schemas[int(found[1]) - 1]) if known else _error(40403, "Schema not found")
        if path == "/subjects":
            return 200, list(self.subjects)
        if method == "POST" and (found := re.fullmatch(r"/subjects/([^/]+)(/versions)?", path)):
            schema = {"schema": body["schema"], "schemaType": body.get("schemaType", "AVRO")}
            return (self._register if found[2] else self._look_up)(unquote(found[1]), schema)
        return 404, {"error_code": 404, "message": "HTTP 404 Not Found"}

    def _register(self, subject, schema):
        if self.read_only:
            return _error(40301, "User is denied operation Write on this subject")
        for known in (self.schemas, self.subjects.setdefault(subject, [])):
            if schema not in known:
                known.append(schema)
        return 200, {"id": self.schemas.index(schema) + 1}

    def _look_up(self, subject, schema):
        if subject not in self.subjects:
            return _error(40401, "Subject not found")
        if schema not in self.subjects[subject]:
            return _error(40403, "Schema not found")
        version = self.subjects[subject].index(schema) + 1
        return 200, {**schema, "subject": subject, "version": version, "id": self.schemas.index(schema) + 1}


def _error(code, message):
    return code // 100, {"error_code": code, "message": message}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        with self.server.lock:
            self.server.requests += 1
            if self.server.authorization not in (None, self.headers.get("Authorization")):
                status, answer = 401, {"error_code": 401, "message": "Unauthorized"}
            else:
                status, answer = self.server.failure or self.server.answer(self.command, urlsplit(self.path).path, body)
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass
