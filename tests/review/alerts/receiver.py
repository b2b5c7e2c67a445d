"""A web server on the loopback address that stands in for whoever gets alerts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

TOKEN = "t0ken-of-the-receiver"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append(Received(self.path, dict(self.headers), body))
        self.server.awake.wait(60)
        self.send_response(self.server.status(body) if callable(self.server.status) else self.server.status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """It answers with `status`, or what that gives for the body, and only while `awake` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.received, self.status, self.awake = [], 200, threading.Event()
        self.awake.set()
        self.host = f"127.0.0.1:{self.server_port}"
        self.addresses = {"webhook": f"http://{self.host}/{TOKEN}", "apprise": f"json://{self.host}/{TOKEN}"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.awake.set()
        self.shutdown()
        self.server_close()

    @property
    def messages(self):
        return [one.json for one in self.received]
