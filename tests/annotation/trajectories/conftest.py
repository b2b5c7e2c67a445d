import pytest

from annotation.models import Dataset
from footage.cameras import camera_named, default_site
from footage.scene import save_scene


@pytest.fixture
def camera(db):
    default_site("Europe/London")
    camera = camera_named("Gate")
    save_scene(camera, lines=[{"name": "Door", "points": [[0.5, 0.1], [0.5, 1.0]]}])
    return camera


@pytest.fixture
def dataset(db):
    return Dataset.objects.create(name="Gate flow", holds=Dataset.Holds.TRAJECTORIES)


@pytest.fixture
def walked(dataset, camera):
    """Adds a trajectory between two places across the picture."""

    def add(start, end, **more):
        points = [[0, start, 0.5, 0.1], [4, end, 0.5, 0.1]]
        origin = {"camera": camera, "recording_name": "<b>é</b>.mp4", "source": "a", "starts_s": 0}
        return dataset.trajectories.create(points=points, aspect=4 / 3, **origin, **more)

    return add
