import numpy as np

from footage.models import Camera, Recording
from footage.scene import save_scene
from inference.models import Analysis
from portal.demo import prepare_demo
from tests.inference.footage import current, report_of
from vision.simulation.demo import demo_truth


def test_the_demo_is_really_analysed_and_comes_close_to_its_truth(run_jobs, client_as):
    recording, truth = prepare_demo(), demo_truth()
    assert not recording.analyses.get().chunks.exists()
    assert {job.state for job in run_jobs()} == {"done"}

    report = report_of(current(recording))
    errors = [abs(sample["count"] - truth.count_at(sample["t"])) for sample in report["samples"]]
    assert len(errors) == 5 * truth.duration_s
    assert np.mean(errors) < 1
    [line], [incident] = report["lines"], report["incidents"]
    assert np.abs(np.subtract((line["in"], line["out"]), truth.crossings)).max() <= 2
    assert 0 <= incident["raised"] - truth.dispersal_s <= 2
    assert 0 < report["zones"][0]["mean"] < report["count"]["mean"]
    assert "This footage is computer-made" in client_as("manager").get(recording.review_url).text

    save_scene(recording.camera, lines=[])
    assert prepare_demo() == recording
    assert [model.objects.count() for model in (Camera, Recording, Analysis)] == [1, 1, 1]
    assert not recording.camera.lines.exists()
