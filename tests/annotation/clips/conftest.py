import itertools

import pytest

from annotation.clips.imports import import_now
from annotation.models import Dataset
from tests.footage.conftest import camera, committed, record, stored  # noqa: F401
from tests.vision.video.clips import make_clip


@pytest.fixture
def dataset(db):
    return Dataset.objects.create(name="Clips", holds="clips")


@pytest.fixture
def ml(client_as):
    return client_as("ml")


@pytest.fixture
def folder(tmp_path):
    """Makes a folder of tiny videos, each with bytes of its own."""
    firsts = itertools.count()

    def make(*names, count=6):
        for name in names:
            (path := tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
            codec = "mpeg4" if name.endswith(".avi") else "libx264"
            make_clip(path, count, rate=2, first=next(firsts), codec=codec)
        return tmp_path / "set"

    return make


@pytest.fixture
def imported(dataset, folder, run_jobs):
    def add(*names):
        import_now(folder(*names), dataset.name, [], [], False)
        run_jobs()
        return list(dataset.clips.all())

    return add
