"""Times the timeline, the inbox and the home page over HTTP, with 50 cameras and 30 days of results.

python -m benchmarks.timeline

A view's time is that of its page and of every request that the page then makes for its cells and marks, one
after another. The server's CPU time is given too, which a busy machine changes less.
"""

import os
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from urllib.parse import urlencode

import django
import psutil

from benchmarks.calling import Caller, p95, page_ms
from benchmarks.figures import Figure, report
from benchmarks.product import product

CAMERAS, DAYS, INCIDENTS_A_DAY = 50, 30, 5
LIMIT_MS = 300
REPEATS = 10
VIEWS = {
    "Month": DAYS * 86400,
    "Week": 7 * 86400,
    "Day": 86400,
    "Hour": 3600,
    "15 minutes": 900,
    "Minute": 60,
}


def view_ms(call: Caller, until_s: float, span_s: int) -> float:
    """Asks for tiles as static/js/timeline/counts.js does."""
    from review.timeline import STEPS

    total_ms = page_ms(call, f"/timeline/?from={until_s - span_s}&span={span_s}")
    length_s = next(longest for _, longest in STEPS if span_s <= longest) // 2
    counted = set()
    for start_s in range(int(until_s - span_s) // length_s * length_s, int(until_s), length_s):
        since, until = (datetime.fromtimestamp(t, UTC).isoformat() for t in (start_s, start_s + length_s))
        tile = call("GET", f"/api/timeline/?{urlencode({'since': since, 'until': until})}")
        counted |= {camera["id"] for camera in tile["cameras"] if camera["cells"]["start"]}
        total_ms += call.ms
    assert len(counted) == CAMERAS
    return total_ms


def timed(name: str, server: psutil.Process, measure: Callable[[], float]) -> Iterator[Figure]:
    measure()
    before = sum(server.cpu_times()[:2])
    yield p95(name, LIMIT_MS, measure, REPEATS)
    yield Figure(
        "  of the server's CPU, mean ms", 1000 * (sum(server.cpu_times()[:2]) - before) / (REPEATS + 1)
    )


def figures() -> Iterator[Figure]:
    with product() as crowdlens:
        os.environ.update(CROWDLENS_HOME=str(crowdlens.home), DJANGO_SETTINGS_MODULE="portal.settings")
        crowdlens.run("migrate")
        django.setup()
        from benchmarks.month import fill

        end = fill(CAMERAS, DAYS, INCIDENTS_A_DAY)
        with crowdlens.serve() as address:
            yield from measured(Caller(address, "manager", "manager"), psutil.Process().children()[0], end)


def measured(call: Caller, server: psutil.Process, end: datetime) -> Iterator[Figure]:
    yield Figure("Incidents", call("GET", "/api/inbox/?state=any")["count"])
    # Not on the hour, so that a view lies across tiles as most do.
    until_s = end.timestamp() - 437
    for name, span_s in VIEWS.items():
        yield from timed(f"{name} of every camera", server, partial(view_ms, call, until_s, span_s))
    incident = call("GET", "/api/inbox/")["results"][0]
    for name, path in (
        ("Home page", "/"),
        ("Inbox", "/incidents/"),
        ("Inbox, searched", "/incidents/?state=any&q=stairs+gate"),
        ("Inbox by the API", "/api/inbox/?state=any"),
        ("An incident's page", incident["page"]),
        ("Its footage", f"/api/timeline/footage/?camera={incident['camera']}&{urlencode(incident['clip'])}"),
    ):
        yield from timed(name, server, partial(page_ms, call, path))


if __name__ == "__main__":
    report(figures())
