import gzip
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from footage.cameras import camera_named
from inference import incidents, tables
from inference.measurements import rebuild
from review.incidents.judging import decide
from review.timeline import STEPS
from tests.inference.footage import NOON, made_up
from tests.review.raised import queries_of, raised


def after(seconds):
    return NOON + timedelta(seconds=seconds)


def span(length_s, start_s=0):
    return {"since": after(start_s).isoformat(), "until": after(start_s + length_s).isoformat()}


def cells_of(client, length_s):
    cells = client.get("/api/timeline/", span(length_s)).json()["cameras"][0]["cells"]
    return [dict(zip(cells, values, strict=True)) for values in zip(*cells.values(), strict=True)]


def test_every_scale_tells_the_same_story(manager, camera):
    made_up(camera, NOON, 110, count=4, gaps=[(20, 50)])
    newer = made_up(camera, after(60), 30, count=9, gaps=[(10, 20)])
    chunk = newer.chunks.first()
    table = tables.unpack(chunk.table) | {"load": [0.2] * 9 + [1.3]}
    chunk.table, chunk.summary = tables.pack(table), tables.summarise(table)
    chunk.save()
    rebuild(camera.pk, NOON, after(120))
    for step_s, longest_s in STEPS:
        assert manager.get("/api/timeline/", span(longest_s)).json()["step_s"] == step_s
        cells = cells_of(manager, longest_s)
        assert sum(cell["seconds"] for cell in cells) == 80, step_s
        assert sum(cell["mean"] * cell["seconds"] for cell in cells) == pytest.approx(
            60 * 4 + 20 * 9, abs=0.5
        )
        assert max(cell["peak"] for cell in cells) == 9
        assert max(cell["load"] or 0 for cell in cells) == 1.3
        assert cells[0]["start"] == NOON.timestamp()
    assert cells_of(manager, 60)[0]["load"] is None


def test_a_gap_has_no_cell_and_an_empty_platform_has_a_zero(manager, camera):
    made_up(camera, NOON, 240, count=0, gaps=[(60, 180)])
    for length_s, starts in ((3600, [0, 180]), (600, [*range(0, 60, 10), *range(180, 240, 10)])):
        cells = cells_of(manager, length_s)
        assert [(cell["start"] - NOON.timestamp(), cell["mean"]) for cell in cells] == [
            (t, 0) for t in starts
        ]
    assert manager.get("/api/timeline/", span(60, 90)).json()["cameras"][0]["cells"]["mean"] == []


def test_an_installation_with_no_cameras_says_where_to_start(manager):
    for url in ("/timeline/", "/incidents/"):
        assert "Upload a recording" in manager.get(url).text


def test_marks_and_a_fixed_number_of_queries(manager, camera):
    analysis = made_up(camera, NOON, 60)
    judged, fault, _ = (
        raised(analysis, 5),
        raised(analysis, 20, "fault", 30, variant="black"),
        raised(analysis, 35),
    )
    decide(judged, manager.user, verdict="confirmed")
    incidents.drop(analysis.findings.filter(kind="dispersal"))
    reply = manager.get("/api/timeline/", span(40), headers={"Accept-Encoding": "gzip"})
    marks = json.loads(gzip.decompress(reply.content))["cameras"][0]["incidents"]
    assert sorted(
        (mark["id"], mark["variant"], mark["verdict"], mark["end"] - NOON.timestamp()) for mark in marks
    ) == [
        (judged.pk, "", "confirmed", 7),
        (fault.pk, "black", "", 50),
    ]

    urls = [
        "/",
        "/timeline/",
        *(f"/api/timeline/?since=2026-03-02T12:00&until=2026-03-02T{at}" for at in ("12:01", "23:00")),
    ]
    few = [queries_of(manager, url) for url in urls]
    for number in range(4):
        raised(made_up(camera_named(f"Hall {number}"), NOON, 10))
    assert [queries_of(manager, url) for url in urls] == few
    chosen = manager.get("/api/timeline/", span(60) | {"camera": [camera.pk, 999]}).json()["cameras"]
    assert [each["id"] for each in chosen] == [camera.pk]


def test_spans_past_the_limits_are_refused_and_a_mangled_address_still_opens(manager, camera):
    far = {"since": "0001-01-01T00:00", "until": "0001-01-02T00:00"}
    for wanted in ({}, span(0), span(37 * 86400), far, span(60) | {"camera": list(range(1, 102))}):
        assert manager.get("/api/timeline/", wanted).status_code == 400
    for value in ("nan", "inf", "-5", "1e30", "x", "1e-9"):
        assert (
            manager.get(
                "/timeline/", dict.fromkeys(("t", "span", "from", "camera", "site"), value)
            ).status_code
            == 200
        )


def test_the_page_opens_on_what_is_worth_a_look(manager, camera):
    def opening():
        context = manager.get("/timeline/").context
        times = (*context["board"]["span"], context["opening"]["t"])
        return [t - NOON.timestamp() for t in times], context["opening"]["cameras"]

    assert opening()[1] == [camera.pk]
    hall = made_up(camera_named("Hall"), after(20), 30)
    assert opening() == ([-6, 66, 20], [hall.camera_id])
    raised(made_up(camera, after(-50_000), 60), 30)
    assert opening() == ([60 - 86400, 60, -49_975], [camera.pk, hall.camera_id])


def test_the_footage_of_a_span(manager, camera):
    long, short, _ = (
        made_up(camera, after(t), s, measured=False) for t, s in ((-500, 600), (30, 10), (900, 10))
    )
    made_up(camera, after(-20), 20, measured=False)
    footage = manager.get("/api/timeline/footage/", span(60) | {"camera": camera.pk}).json()
    assert [each["id"] for each in footage["recordings"]] == [long.recording_id, short.recording_id]
    assert footage["recordings"][0]["video"].startswith(f"/api/recordings/{long.recording_id}/video/")
    assert footage["resumes_at"] == "2026-03-02T12:15:00Z"


def test_the_summary_is_of_the_last_day_or_else_of_the_latest_with_results(manager, camera):
    old = raised(made_up(camera, NOON, 60, count=3), severity="critical")
    summary = manager.get("/api/timeline/summary/").json()
    assert (summary["recent"], summary["until"]) == (False, "2026-03-02T12:01:00Z")

    start = timezone.now().replace(second=0, microsecond=0) - timedelta(hours=3)
    night, silent = made_up(camera, start, 120, count=12), camera_named("Silent")
    decide(raised(night, 5), manager.user, verdict="false_alarm")
    decide(raised(night, 20), manager.user, assignee=manager.user)
    raised(night, 40, "fault", variant="moved")
    summary = manager.get("/api/timeline/summary/").json()
    assert [summary[name] for name in ("recent", "waiting", "waiting_critical", "assigned")] == [
        True,
        3,
        1,
        1,
    ]
    assert [
        [day[name] for name in ("id", "peak", "missing_s", "incidents", "faults")]
        for day in summary["cameras"]
    ] == [
        [camera.pk, 12, 86400 - 120, 1, 1],
        [silent.pk, None, 86400, 0, 0],
    ]
    assert manager.get("/").context["incidents"][0] == old
