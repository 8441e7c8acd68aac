"""The part of ClickHouse's HTTP interface that the driver uses, in front of the embedded engine. It is no server."""

import base64
import re
import tempfile
import threading
from contextlib import closing, contextmanager
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        body, fields = self.body(), dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        if self.server.away:
            return self.reply(503, b"")
        if self.headers["Authorization"] != f"Basic {base64.b64encode(self.server.login.encode()).decode()}":
            return self.reply(403, b"Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)")
        if "multipart" in (kind := self.headers.get("Content-Type", "")):
            for part in message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body).get_payload():
                fields[part.get_param("name", header="content-disposition")] = part.get_payload(decode=True).decode()
            body = b""
        try:
            return self.reply(200, self.execute(fields, body))
        except RuntimeError as error:
            return self.reply(500, str(error).encode())

    do_GET = do_POST

    def execute(self, fields, body):
        parameters = {name.removeprefix("param_"): value for name, value in fields.items() if name.startswith("param_")}
        with closing(chdb.connect(str(self.server.folder))) as engine, tempfile.NamedTemporaryFile() as file:
            if "database" in fields:
                engine.query(f"USE `{fields['database']}`")
            if insert := re.match(rb"(INSERT INTO .*?) FORMAT Native\n", body):
                file.write(body[insert.end() :])
                file.flush()
                return engine.query(f"{insert[1].decode()} FROM INFILE '{file.name}' FORMAT Native").bytes()
            return engine.query(fields.get("query") or body.decode(), "TabSeparated", params=parameters).bytes()

    def body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def reply(self, status, body):
        self.send_response(status)
        if code := status != 200 and re.search(rb"Code: (\d+)", body):
            self.send_header("X-ClickHouse-Exception-Code", code[1].decode())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def stand_in(folder, login):
    """Yields the HTTP server. While its `away` is true, it answers as a proxy whose server is down."""
    with closing(chdb.connect(str(folder))), ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.login, server.away = folder, login, False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
