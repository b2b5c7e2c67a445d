import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from footage.cameras import camera_named
from inference.models import Measurement
from inference.rollups.hours import rebuild_hours
from tests.inference.footage import NOON, made_up
from tests.review.reports.conftest import content_of, incident_in, text_of
from vision.spreadsheets import csv_text

API = "/api/reports/period/"


def rows_of(response):
    return list(csv.DictReader(io.StringIO(content_of(response).decode("utf-8-sig"))))


def test_a_day_has_peaks_flows_levels_and_gaps(camera, client_as):
    made_up(camera, NOON, 120, count=4)
    made_up(camera, NOON + timedelta(hours=2, minutes=7), 60, count=10)
    minute = Measurement.objects.last()
    minute.summary |= {"busy_s": [60, 45, 1], "crowded_s": [60, 15, 1]}
    minute.save()
    rebuild_hours(camera.pk, minute.starts_at, minute.starts_at + timedelta(minutes=1))
    client = client_as("manager")

    (figures,) = client.get(API).json()["cameras"]
    assert figures["peak_at"] == "2026-03-02T14:07:00+00:00"
    view, line, zone = figures["whole"]["parts"]
    assert view == {"part": "view", "mean": 6, "peak": 10, "quiet_s": 0, "busy_s": 45, "crowded_s": 15}
    assert (line["name"], line["in"], line["out"], zone["peak"]) == ("Door", 18, 0, 5)

    rows = rows_of(client.get(f"{API}csv/"))
    peaks = {row["from"][11:16]: row["peak"] for row in rows if row["part"] == "view"}
    assert (len(peaks), peaks["12:00"], peaks["13:00"], peaks["14:00"]) == (24, "4", "", "10")
    assert [row["in"] for row in rows if row["part"] == "line"] == ["12", "6"]

    text = text_of(content_of(client.get(f"{API}pdf/")))
    assert "00:00 to 12:00 No data 12:00 3% 4.0 4" in text
    assert "Busy 45 s, Crowded 15 s" in text
    assert "Door: 18 in, 0 out" in client.get("/reports/").text


@pytest.mark.parametrize(
    ("zone", "day", "hours", "first"),
    [
        ("Europe/London", "2025-10-26", 25, "2025-10-26T00:00:00+01:00"),
        ("Europe/London", "2026-03-29", 23, "2026-03-29T00:00:00+00:00"),
        ("Asia/Kathmandu", "2026-03-29", 24, "2026-03-29T00:00:00+05:45"),
        ("America/Santiago", "2025-09-07", 23, "2025-09-07T01:00:00-03:00"),
    ],
)
def test_a_day_is_the_sites_own(camera, client_as, zone, day, hours, first):
    camera.site.time_zone = zone
    camera.site.save()
    intervals = client_as("manager").get(API, {"day": day}).json()["cameras"][0]["intervals"]
    assert (len(intervals), intervals[0]["starts_at"]) == (hours, first)


def test_both_half_past_ones_of_a_clock_change_are_told_apart(camera, client_as):
    for hour, count in ((-1, 3), (0, 5), (1, 7)):
        incident_in(
            made_up(camera, datetime(2025, 10, 26, 0, 30, tzinfo=UTC) + timedelta(hours=hour), 10, count),
            0,
            1,
        )
    client = client_as("manager")
    starts = [row["start"] for row in rows_of(client.get(f"{API}incidents/csv/"))]
    assert starts == ["2025-10-26 00:30:00+01:00", "2025-10-26 01:30:00+01:00", "2025-10-26 01:30:00+00:00"]
    page = client.get("/reports/").text
    assert all(words in page for words in ("01:00 BST", "01:00 GMT", "this day has 25 hours"))
    week = client.get(API, {"length": "week", "interval": "day"}).json()
    assert week["starts_at"] == "2025-10-20T00:00:00+01:00"
    assert [one["seconds_with_data"] for one in week["cameras"][0]["intervals"]] == [0] * 6 + [30]


def test_names_stay_text(camera, client_as):
    odd = camera_named("=1+1;@A1 <script>x</script> محطة")
    incident_in(made_up(odd, NOON, 10), 1, 2, text="-2+3\n" * 600)
    client = client_as("manager")
    (row,) = rows_of(client.get(f"{API}incidents/csv/"))
    assert (row["camera"][:10], row["text"][:12]) == ("'=1+1;'@A1", "'-2+3\n'-2+3\n")
    assert "<script>x" not in client.get("/reports/").text + client.get("/reports/bulletin/").text
    text = text_of(content_of(client.get(f"{API}pdf/", {"length": "week"})))
    assert "=1+1;@A1 <script>x</script>" in text
    assert "U+" not in text


def test_a_negative_number_stays_a_number():
    assert csv_text([[-1.5, "-1.5", None]]) == "\ufeff-1.5,'-1.5,\r\n"


@pytest.mark.parametrize("query", ["day=31/31/2026", "day=9999-12-31", "length=year", "camera=x", "site=99"])
def test_a_bad_choice_is_refused(camera, client_as, query):
    client = client_as("manager")
    assert client.get(f"/reports/?{query}").status_code == client.get(f"{API}?{query}").status_code == 400


def test_with_no_site_the_page_says_what_to_do(client_as):
    assert "Upload a recording" in client_as("manager").get("/reports/").text


def test_the_page_takes_as_many_queries_for_any_number_of_cameras(camera, client_as):
    client, counts = client_as("manager"), []
    for number in range(3):
        incident_in(made_up(camera_named(f"Camera {number}"), NOON, 10), 1, 2)
        with CaptureQueriesContext(connection) as queries:
            client.get("/reports/?length=week")
        counts.append(len(queries))
    assert len(set(counts)) == 1
