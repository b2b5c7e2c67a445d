import io
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image

from footage.deleting import delete
from jobs.models import Job
from jobs.sweep import sweep
from review.incidents.judging import add_incident
from review.incidents.thumbnails import MAKE
from tests.inference.footage import NOON, add, made_up, slow_clip
from tests.review.raised import raised


@pytest.fixture
def clip(tmp_path):
    """Its grey tells the time: 20 for each second."""
    return slow_clip(
        tmp_path / "clip.mp4", 10, picture=lambda n, size: np.full((*size[::-1], 3), 20 * n, np.uint8)
    )


@pytest.fixture
def incident(camera, clip):
    recording = add(clip, announce=False)
    return raised(made_up(camera, NOON, 10, recording=recording), 4, where=[0.5, 0.5, 1, 1])


def picture(client, incident):
    reply = client.get(f"/api/incidents/{incident.pk}/thumbnail/")
    return np.asarray(Image.open(io.BytesIO(b"".join(reply.streaming_content)))).astype(int)


def test_the_sweep_has_it_made_once_on_the_quick_queue(manager, incident, run_jobs, media_root):
    for _ in range(2):
        sweep()
        sweep()
        run_jobs()
    assert list(Job.objects.filter(name=MAKE).values_list("queue", "state")) == [("quick", "done")]
    assert len(list(media_root.glob("thumbnails/*"))) == 1
    pixels = picture(manager, incident)
    assert pixels[5, 5] == pytest.approx([100] * 3, abs=5)
    red, green, _ = pixels[48, 48]
    assert red > green + 60


def test_it_outlives_footage_that_is_deleted_first_and_goes_with_the_camera(
    manager, incident, media_root, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        delete(incident.analysis.recording, manager.user)
    assert picture(manager, incident)[5, 5] == pytest.approx([100] * 3, abs=5)
    assert manager.get(f"/incidents/{incident.pk}/").status_code == 200
    with django_capture_on_commit_callbacks(execute=True):
        delete(incident.camera, manager.user)
    assert list(media_root.glob("thumbnails/*")) == []


def test_a_camera_can_be_deleted_before_any_is_made(manager, incident, media_root):
    delete(incident.camera, manager.user)
    assert list(media_root.glob("thumbnails/*")) == []


def test_an_incident_with_no_footage_gets_one_when_the_footage_arrives(manager, camera, clip):
    span = {"starts_at": NOON + timedelta(seconds=3), "ends_at": NOON + timedelta(seconds=5)}
    incident = add_incident(manager.user, camera=camera, kind="other", **span)
    assert manager.get(f"/api/incidents/{incident.pk}/thumbnail/").status_code == 404
    assert manager.get(f"/api/incidents/{incident.pk}/review/").json()["thumbnail"] is None
    add(clip)
    assert picture(manager, incident)[5, 5] == pytest.approx([60] * 3, abs=5)
