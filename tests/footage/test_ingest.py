import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from footage import files, signals
from footage.cameras import camera_named
from footage.ingest import add_recording
from footage.models import Camera, Recording
from jobs.models import Job
from tests.vision.video.clips import make_clip
from vision.errors import BadInput


@pytest.fixture
def clip(tmp_path):
    return make_clip(tmp_path / "Gate ünï.MP4")


def test_the_original_is_kept_unchanged_with_its_checksum(clip, camera, sent):
    recording = add_recording(clip, camera)
    with recording.original.open() as original:
        assert original.read() == clip.read_bytes()
    assert recording.checksum == hashlib.sha256(clip.read_bytes()).hexdigest()
    assert (recording.name, recording.size_bytes, recording.duration_s) == (clip.name, clip.stat().st_size, 2)
    assert sent == ["recording_added"]


def test_unannounced_it_queues_nothing(clip, camera, sent):
    add_recording(clip, camera, announce=False)
    assert (sent, Job.objects.count()) == ([], 0)


def test_the_same_bytes_make_one_recording_a_camera(clip, camera, stored, sent):
    first = add_recording(clip, camera)
    assert add_recording(clip, camera, name="again.mp4") == first
    assert (stored(), sent) == (["original.mp4"], ["recording_added"])
    assert add_recording(clip, camera_named("Gate 2")) != first


def test_a_failure_leaves_nothing_behind(clip, camera, stored):
    def fail(**_):
        raise RuntimeError

    signals.recording_added.connect(fail)
    try:
        with pytest.raises(RuntimeError):
            add_recording(clip, camera)
    finally:
        signals.recording_added.disconnect(fail)
    assert (Recording.objects.count(), stored()) == (0, [])


def test_a_full_disk_is_named(clip, camera, stored, monkeypatch):
    monkeypatch.setattr(files, "RESERVE_BYTES", 10**18)
    with pytest.raises(BadInput, match="disk is too full"):
        add_recording(clip, camera)
    assert stored() == []


def test_one_request_adds_a_recording_and_its_camera(clip, manager, stored):
    with clip.open("rb") as file:
        reply = manager.post(
            "/api/recordings/", {"file": file, "camera_name": "Hall", "starts_at": "2024-05-01T10:00Z"}
        )
    assert (reply.status_code, reply.json()["starts_at"]) == (201, "2024-05-01T10:00:00Z")
    assert (Recording.objects.get().camera.name, stored()) == ("Hall", ["original.mp4"])


def test_a_refused_request_makes_no_camera(manager, stored):
    file = SimpleUploadedFile("notes.mp4", b"just some notes")
    reply = manager.post("/api/recordings/", {"file": file, "camera_name": "Hall"})
    assert (reply.status_code, reply.json()) == (400, {"detail": "The file holds text, not video."})
    assert (Camera.objects.count(), stored()) == (0, [])
