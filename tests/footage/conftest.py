import itertools

import pytest

from footage import signals
from footage.ingest import add_recording
from footage.models import Camera, Site
from tests.vision.video.clips import make_clip


@pytest.fixture
def camera(db):
    return Camera.objects.create(
        site=Site.objects.create(name="Central", time_zone="Europe/London"), name="Gate 1"
    )


@pytest.fixture
def manager(client_as):
    return client_as("manager")


@pytest.fixture
def record(camera, tmp_path):
    """Adds a recording of two seconds, with bytes of its own and no analysis."""
    firsts = itertools.count()

    def add(name="clip.mp4", camera=camera, **how):
        return add_recording(make_clip(tmp_path / name, first=next(firsts), **how), camera, announce=False)

    return add


@pytest.fixture
def sent():
    """The names of footage's signals, as they are sent."""
    names = {getattr(signals, name): name for name in dir(signals) if name.endswith("ed")}
    heard = []

    def hear(signal, **_):
        heard.append(names[signal])

    for signal in names:
        signal.connect(hear)
    yield heard
    for signal in names:
        signal.disconnect(hear)


@pytest.fixture
def stored(media_root):
    """Lists the files in the storage."""
    return lambda: sorted(path.name for path in media_root.rglob("*") if path.is_file())


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)
