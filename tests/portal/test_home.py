from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from accounts.roles import EVERYONE
from footage.cameras import camera_named
from footage.ingest import add_recording
from footage.models import Site
from inference.models import Analysis, Incident
from vision.video import write_video

NOON = datetime(2026, 7, 1, 12, tzinfo=UTC)


@pytest.fixture
def incidents(db, tmp_path):
    """One on each of three cameras, in Tokyo."""
    write_video(tmp_path / "clip.mp4", [np.zeros((96, 128, 3), np.uint8)] * 10, 5)
    found = []
    for number in range(3):
        recording = add_recording(tmp_path / "clip.mp4", camera_named(f"Gate {number}"), starts_at=NOON)
        times = dict.fromkeys(["starts_at", "raised_at", "ends_at"], NOON + timedelta(seconds=1))
        analysis = Analysis.objects.get(recording=recording)
        found.append(
            Incident.objects.create(
                camera=recording.camera,
                analysis=analysis,
                kind="dispersal",
                confidence=1,
                text="Sudden dispersal",
                **times,
            )
        )
    Site.objects.update(time_zone="Asia/Tokyo")
    return found


def test_a_manager_sees_incidents_in_the_sites_time_with_recordings_and_jobs(client_as, incidents):
    Incident.objects.filter(pk=incidents[0].pk).update(analysis=None)
    page = client_as("manager").get("/")
    assert list(page.context["incidents"]) == [incidents[2], incidents[1]]
    assert page.context["jobs"]
    for expected in (f'href="/incidents/{incidents[1].pk}/"', "1 Jul 2026, 21:00:01 JST", "clip.mp4"):
        assert expected in page.text
    assert "Sudden dispersal" in page.text
    assert "Recent activity" not in page.text


@pytest.mark.parametrize("role", ["annotator", "lead", "admin"])
def test_those_who_do_not_watch_see_no_results(client_as, incidents, role):
    page = client_as(role).get("/").text
    assert "Sudden dispersal" not in page
    assert "/picture/" not in page


def test_a_new_installation_says_where_to_start(client_as):
    assert "Start with a recording" in client_as("manager").get("/").text


def test_the_query_count_is_fixed(client_as, incidents, django_assert_max_num_queries):
    client = client_as(*EVERYONE)
    with django_assert_max_num_queries(24):
        client.get("/")
