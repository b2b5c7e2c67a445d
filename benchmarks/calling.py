"""Times a served portal over HTTP, as a signed-in person."""

import gzip
import json
import sys
import time
from collections.abc import Callable
from http.client import HTTPConnection
from typing import Any

import numpy as np

from benchmarks.figures import Figure

REPEATS = 40


class Caller:
    """One person's connection, with a session for pages and a token for the API."""

    def __init__(self, address: str, username: str, role: str) -> None:
        from django.test import Client

        from accounts.models import User
        from accounts.tokens import create_token

        user, _ = User.objects.get_or_create(username=username, defaults={"roles": [role]})
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        self.connection = HTTPConnection(address)
        self.headers = {
            "Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items()),
            "Authorization": f"Bearer {create_token(user, 'benchmark')[1]}",
            "Content-Type": "application/json",
            "Accept-Encoding": "gzip",
        }
        self.ms = 0.0

    def __call__(self, method: str, path: str, **body: Any) -> Any:
        data = json.dumps(body).encode() if body else None
        started = time.perf_counter()
        self.connection.request(method, path, data, self.headers)
        reply = self.connection.getresponse()
        content = reply.read()
        self.ms = (time.perf_counter() - started) * 1000
        if reply.getheader("Content-Encoding") == "gzip":
            content = gzip.decompress(content)
        if reply.status != 200:
            sys.exit(f"{method} {path} gave {reply.status}: {content[:300]!r}")
        return json.loads(content) if path.startswith("/api/") else content


def p95(name: str, limit_ms: float, measure: Callable[[], float], repeats: int = REPEATS) -> Figure:
    measure()  # The first call compiles templates and fills the database's cache.
    times = [measure() for _ in range(repeats)]
    return Figure(
        f"{name}, p95 ms (median {np.median(times):.0f})", np.percentile(times, 95), at_most=limit_ms
    )


def page_ms(call: Caller, path: str) -> float:
    call("GET", path)
    return call.ms
