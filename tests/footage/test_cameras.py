import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from footage.cameras import camera_named
from footage.models import Camera, Site
from footage.scene import save_scene
from vision.errors import BadInput

FORM = {"name": "Hall", "place": "lobby", "clock_correction_s": 0}


def test_the_first_camera_brings_its_site(manager):
    assert manager.post("/cameras/new/", FORM | {"time_zone": "Asia/Tokyo"}).status_code == 302
    camera = Camera.objects.get()
    assert (camera.place, camera.site.name, camera.site.time_zone) == ("lobby", "Main site", "Asia/Tokyo")


def test_the_api_needs_only_a_name(manager):
    reply = manager.post(
        "/api/cameras/", {"name": "Hall", "first_time_zone": "America/New York"}, format="json"
    )
    assert (reply.status_code, Site.objects.get().time_zone) == (201, "America/New_York")


def test_a_camera_is_found_however_its_name_is_typed(camera):
    south = camera_named("Tor Süd")
    assert camera_named("  tor  SU\u0308D ") == south
    twin = Camera.objects.create(site=Site.objects.create(name="North", time_zone="UTC"), name="gate 1")
    with pytest.raises(BadInput, match="“Central/Gate 1” or “North/gate 1”"):
        camera_named("Gate 1")
    assert camera_named("north/Gate 1") == twin
    assert camera_named("In/Out").name == "In/Out"
    with pytest.raises(BadInput, match="from 1 to 100"):
        camera_named(" ")


@pytest.mark.parametrize(
    ("url", "given", "said"),
    [
        ("/api/cameras/", {"name": "GATE  1"}, "already has a camera"),
        ("/api/cameras/", {"name": "Hall", "clock_correction_s": "nan"}, "number"),
        ("/api/cameras/", {"name": "Hall", "site": 10**30}, "site"),
        ("/api/sites/", {"name": "central", "time_zone": "UTC"}, "already a site"),
        ("/api/sites/", {"name": "North", "time_zone": "Mars/Olympus"}, "not a time zone"),
    ],
)
def test_refusals(manager, camera, url, given, said):
    reply = manager.post(url, given, format="json")
    assert (reply.status_code, said in reply.text) == (400, True)


def test_a_form_shows_a_taken_name(manager, camera):
    assert (
        "already has a camera"
        in manager.post("/cameras/new/", FORM | {"name": "gate 1", "site": camera.site_id}).text
    )


def test_names_stay_text(manager, record):
    camera = camera_named("<b>Hall</b>")
    save_scene(camera, lines=[{"name": "</script><b>", "points": [[0, 0], [1, 1]]}])
    recording = record("<b>.mp4", camera)
    urls = [camera.get_absolute_url(), f"/cameras/{camera.pk}/scene/", recording.get_absolute_url()]
    for url in ["/cameras/", "/upload/", f"/cameras/{camera.pk}/delete/", *urls]:
        assert "<b>" not in manager.get(url).text


def test_query_counts_do_not_grow(manager, camera, record):
    def counts():
        found = []
        for url in ("/cameras/", "/upload/", camera.get_absolute_url(), "/api/recordings/", "/api/cameras/"):
            with CaptureQueriesContext(connection) as queries:
                assert manager.get(url).status_code == 200
            found.append(len(queries))
        return found

    record(count=2)
    few = counts()
    for name in "ABC":
        site = Site.objects.create(name=name, time_zone="UTC")
        record(camera=Camera.objects.create(site=site, name=name), count=2)
        record(count=2)
    assert counts() == few
    assert max(few) <= 10
