import pytest

from inference.captioning import writing
from tests.inference.footage import add, crowd_clip
from vision.captioning.describing import Description


@pytest.fixture
def model_says(monkeypatch):
    """Sets the words of the captioner, and returns the list of scenes that it is then given."""

    def say(text, why=""):
        scenes = []

        def describe(model, image, scene, neutral):
            scenes.append(scene)
            return Description(text, 0.5, why)

        monkeypatch.setattr(writing, "describe", describe)
        return scenes

    return say


@pytest.fixture
def recording(camera, model_says, run_jobs):
    """Analysed, with one incident."""
    model_says("People run.")
    recording = add(crowd_clip())
    run_jobs()
    return recording
