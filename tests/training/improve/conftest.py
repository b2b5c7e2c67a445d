import numpy as np
import pytest

from annotation.datasets import choosing
from annotation.models import Frame
from footage.cameras import camera_named
from footage.ingest import add_recording
from jobs import claims
from jobs.attempts import perform
from tests.annotation.labelling import import_labels
from tests.training.runs.conftest import ml, sample_kind  # noqa: F401
from tests.training.runs.sample import seen_as
from training.improve import picking, steps
from vision.video import write_video

SECONDS, PEAK_S = 96, 70


def crowd_at(t):
    return 30 if t == PEAK_S else 12 + int(t) // 20


class Brightness:
    """The clip's top rows say how many people there are."""

    def see(self, working_bgr, size):
        return seen_as(float(working_bgr[:20].mean()) / 8, size)


@pytest.fixture(scope="package")
def clip(tmp_path_factory):
    def picture(t):
        pixels = np.random.default_rng(t).integers(0, 255, (6, 8, 3), np.uint8).repeat(8, 0).repeat(8, 1)
        pixels[:16] = 8 * crowd_at(t)
        return pixels

    path = tmp_path_factory.mktemp("clip") / "gate.mp4"
    write_video(path, map(picture, range(SECONDS)), 1)
    return path


@pytest.fixture
def camera(db, clip, monkeypatch):
    monkeypatch.setattr(picking, "_model_for", lambda _: Brightness())
    monkeypatch.setattr(choosing, "working_size", lambda *_: (96, 96))
    monkeypatch.setattr(steps, "KIND", "steady")
    return add_recording(clip, camera_named("Gate"), announce=False).camera


@pytest.fixture
def step(ml, camera):  # noqa: F811
    """Takes a step through the API and runs its job, but not the pre-labelling that may follow."""

    def take(name, **given):
        reply = ml.post(f"/api/cameras/{camera.pk}/improvement/{name}/", given, format="json")
        if reply.status_code == 400:
            return reply.json()["detail"]
        job = claims.startable().last()
        claims.claim(job, claims.startable())
        perform(job)
        return None

    return take


def label_all():
    for frame in Frame.objects.filter(state="waiting").select_related("dataset"):
        people = [{"id": n, "point": [1 + n, 30]} for n in range(crowd_at(frame.source_s))]
        import_labels(frame, {"people": people})
