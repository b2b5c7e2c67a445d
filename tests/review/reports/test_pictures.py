import io
import json
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pypdfium2
import pytest

from footage.models import Recording
from footage.scene import save_scene
from review.reports import pictures
from tests.inference.footage import NOON, WHOLE, add, made_up
from tests.review.reports.conftest import incident_in, text_of
from vision.counting.seeing import count_alone
from vision.pipeline.models import Models
from vision.simulation.demo import demo_truth
from vision.video import write_video

RATE = 2


@pytest.fixture(scope="module")
def scene():
    """A simulated crowd under a fine grain, which any blur wipes out, and where its heads are."""
    crowd = demo_truth(short=True).crowd
    bgr = crowd.render(3.0)
    grain = np.random.default_rng(0).choice([-10, 10], (*bgr.shape[:2], 1))
    heads = crowd.truth(3.0)[1].heads_xy.round().astype(int)
    inside = ((heads > 8) & (heads < np.subtract(bgr.shape[1::-1], 8))).all(axis=1)
    return SimpleNamespace(bgr=np.clip(bgr + grain, 0, 255).astype(np.uint8), heads=heads[inside])


def footage(scene, path, camera, start_s, seconds):
    write_video(path, [scene.bgr] * seconds * RATE, RATE)
    recording = add(path, camera.name, NOON + timedelta(seconds=start_s), announce=False)
    return made_up(camera, recording.starts_at, seconds, recording=recording)


def grain_at_heads(bgr, scene):
    grey = cv2.cvtColor(np.ascontiguousarray(bgr), cv2.COLOR_BGR2GRAY).astype(float)
    fine = np.abs(cv2.Laplacian(grey, cv2.CV_64F))
    return np.array([np.median(fine[y - 3 : y + 4, x - 3 : x + 4]) for x, y in scene.heads])


def frames_of(clip):
    with av.open(io.BytesIO(clip)) as container:
        return [(frame.time, frame.to_ndarray(format="bgr24")) for frame in container.decode(video=0)]


def every_picture_in(packed):
    archive = zipfile.ZipFile(io.BytesIO(packed))
    for name in archive.namelist():
        data = archive.read(name)
        if name.endswith(".mp4"):
            yield from (bgr for _, bgr in frames_of(data))
        elif name.endswith(".jpg"):
            yield cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
        elif name.endswith(".pdf"):
            for page in pypdfium2.PdfDocument(data):
                for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                    yield np.asarray(image.get_bitmap().to_pil().convert("RGB"))[..., ::-1]
        else:
            assert name.endswith((".csv", ".json", "SHA256SUMS"))


class Blind:
    """An active model that counts, but cannot tell where anyone is."""

    name = version = "blind"

    def load(self):
        return self

    def see(self, bgr, size, min_score):
        return count_alone(30, size)


def test_every_picture_is_blurred_even_in_an_ignored_area_under_a_blind_model(
    scene, camera, tmp_path, client_as, exported, monkeypatch
):
    save_scene(camera, ignored_areas=[{"points": WHOLE}], announce=False)
    monkeypatch.setattr(pictures, "models_for", lambda _: Models({"counter": Blind(), "detector": Blind()}))
    incident, client = (
        incident_in(footage(scene, tmp_path / "a.mp4", camera, 0, 5), 3, 4),
        client_as("manager"),
    )

    blurred = list(every_picture_in(exported(client, incident, before_s=1)[f"incident-{incident.pk}.zip"]))
    shown = exported(client, incident, before_s=1, blur=False, reason="Police")
    sharp = list(every_picture_in(shown[f"incident-{incident.pk}-unblurred.zip"]))
    assert len(blurred) == len(sharp) == 6 + 2 * 3
    assert len(scene.heads) >= 7
    assert max(grain_at_heads(bgr, scene).max() for bgr in blurred) < 8
    assert min(grain_at_heads(bgr, scene).min() for bgr in sharp) > 12
    assert (np.abs(blurred[0].astype(int) - sharp[0]) < 6).mean() > 0.7


def test_a_clip_starts_before_the_event_and_runs_over_recordings_and_their_gap(
    scene, camera, tmp_path, client_as, exported
):
    footage(scene, tmp_path / "a.mp4", camera, 0, 2)
    incident = incident_in(footage(scene, tmp_path / "b.mp4", camera, 6, 3), 1, 2)
    files = exported(client_as("manager"), incident, before_s=6, length_s=7, blur=False, reason="Police")
    frames = frames_of(files[f"camera-{camera.pk}-gate-clip.mp4"])
    assert [t for t, _ in frames] == [0, 0.5, 1, 5, 5.5, 6, 6.5]
    assert [bgr[:100].max() < 20 for _, bgr in frames] == [False, False, True, False, False, False, False]
    (told,) = json.loads(files["report.json"])["cameras"]
    assert told["no_footage"] == [
        {"from": "2026-03-02 12:00:02.000+00:00", "to": "2026-03-02 12:00:06.000+00:00"}
    ]
    assert [one["sha256"] for one in told["recordings"]] == [
        one.checksum for one in Recording.objects.order_by("pk")
    ]


def test_footage_with_no_known_time_is_given_no_date(scene, camera, tmp_path, client_as, exported):
    incident = incident_in(footage(scene, tmp_path / "a.mp4", camera, 0, 2), 1, 1.5)
    Recording.objects.update(time_source="unknown")
    files = exported(client_as("manager"), incident, blur=False, reason="Police")
    text = text_of(files[f"incident-{incident.pk}-unblurred.pdf"])
    assert "Began 00:01 into the recording" in text
    assert json.loads(files["report.json"])["incident"]["starts_at"] == "1.000 s"
    assert b"2026" not in files[f"camera-{camera.pk}-gate-measurements.csv"]
