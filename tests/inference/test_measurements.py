from datetime import UTC, datetime, timedelta

import pytest

from footage.recordings import set_start
from inference import incidents
from inference.models import Incident, Measurement
from review.templatetags.review import when
from tests.inference.footage import NOON, made_up

CLOCKS_GO_BACK = datetime(2026, 10, 25, 1, tzinfo=UTC)


def minutes():
    return [
        (row.starts_at.minute, row.seconds, row.count_sum / row.samples) for row in Measurement.objects.all()
    ]


def after(seconds):
    return NOON + timedelta(seconds=seconds)


def test_minutes_cross_recordings_and_a_gap_has_no_row(camera):
    made_up(camera, NOON, 90, count=4)
    made_up(camera, after(90), 210, count=8, gaps=[(30, 105)])
    assert minutes() == [(0, 60, 4), (1, 60, 6), (3, 45, 8), (4, 60, 8)]


@pytest.mark.parametrize("start_s", [30, 29.5, 29.001])
def test_overlapping_recordings_count_once_and_fill_in_for_each_other(camera, start_s):
    made_up(camera, NOON, 120, count=4)
    made_up(camera, after(start_s), 60, count=8, gaps=[(40, 50)])
    assert sum(row.samples for row in Measurement.objects.all()) == 120
    assert sum(row.count_sum for row in Measurement.objects.all()) == 70 * 4 + 50 * 8
    assert sum(row.summary[f"in:{camera.lines.get().pk}"][1] for row in Measurement.objects.all()) == 12


def test_a_long_recording_moves_whole(camera, run_jobs):
    analysis = made_up(camera, NOON, 9000)
    set_start(analysis.recording, after(3630), None)
    run_jobs()
    rows = list(Measurement.objects.all())
    assert (rows[0].starts_at, rows[-1].starts_at) == (after(3600), after(3600 + 9000))
    assert [row.samples for row in rows] == [30, *[60] * 149, 30]


def test_hours_and_days_follow_the_sites_clock(camera, client_as):
    made_up(camera, CLOCKS_GO_BACK - timedelta(hours=3), 4 * 3600)
    client, span = client_as("manager"), {"since": "2026-10-24", "until": "2026-10-26"}

    def get(interval, **span):
        return client.get("/api/measurements/", {"camera": camera.pk, "interval": interval, **span})

    days = get("day", **span).json()["results"]
    assert [(day["starts_at"], day["seconds"]) for day in days] == [
        ("2026-10-23T23:00:00Z", 3600),
        ("2026-10-24T23:00:00Z", 3 * 3600),
    ]
    assert days[0]["count"] == {"mean": 5, "peak": 5}
    assert days[0]["lines"] == [{"id": camera.lines.get().pk, "in": 360, "out": 0}]
    assert days[0]["zones"] == [{"id": camera.zones.get().pk, "mean": 2.5, "peak": 2.5}]
    assert [hour["seconds"] for hour in get("hour", **span).json()["results"]] == [3600] * 4
    assert get("minute", since="2026-10-25T01:00+01:00", until="2026-10-25T01:00Z").json()["count"] == 60
    assert "93 days" in get("day").json()["interval"][0]


def test_incidents_at_both_half_past_ones_of_a_clock_change_are_two(camera):
    analysis = made_up(camera, CLOCKS_GO_BACK - timedelta(hours=1), 2 * 3600, measured=False)
    for t in (1800, 5400):
        times = {"start_s": t, "raised_s": t + 1, "end_s": t + 4}
        facts = {"count_before": 15.2, "count_after": 2.1}
        incidents.link(
            analysis.findings.create(revision=0, kind="dispersal", confidence=1, facts=facts, **times)
        )
    assert list(map(when, Incident.objects.all())) == [
        "25 Oct 2026, 01:30:00 GMT",
        "25 Oct 2026, 01:30:00 BST",
    ]
    assert Incident.objects.first().text == (
        "Sudden dispersal at Gate, 01:30:00: about 15 people ran, and the count fell to 2 in 4 s."
    )
