from contextlib import suppress

import pytest

from footage.cameras import camera_named, default_site
from footage.scene import save_scene, scene_of
from jobs import claims
from jobs.attempts import perform
from tests.inference.footage import MIDDLE, WHOLE


@pytest.fixture
def camera(db):
    default_site("Europe/London")
    camera = camera_named("Gate")
    save_scene(camera, lines=[{"name": "Door", "points": MIDDLE}], zones=[{"name": "Hall", "points": WHOLE}])
    return camera


@pytest.fixture
def limited(camera):
    """The camera, with a limit of 10 people on 8 square metres of stairs."""
    [zone] = scene_of(camera)["zones"]
    save_scene(camera, zones=[zone | {"limit": 10, "area_m2": 8, "use": "stairs"}])
    return camera


class Killed(BaseException):
    pass


@pytest.fixture
def run_until(db):
    """Runs a job up to a share of its work. There it calls `then` and goes on, or dies and is requeued."""

    def run(job, share, then=None):
        waiting = [then]

        def on_progress(done):
            if done >= share and waiting:
                if waiting.pop() is None:
                    raise Killed
                then()

        job.refresh_from_db()
        assert claims.claim(job, among=claims.startable())
        with suppress(Killed):
            perform(job, on_progress)
        claims.hand_back(job)

    return run
