import numpy as np

from annotation.models import Dataset
from footage.models import Camera, Recording
from footage.scene import save_scene
from inference.models import Analysis
from portal.demo import prepare_demo
from tests.annotation.labelling import Tab, training_frames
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

    labelled, waiting = Dataset.objects.order_by("pk")
    assert "simulator's exact truth" in labelled.description
    people = [len(people) for _, people in training_frames(labelled)]
    assert (len(people), min(people)) == (labelled.frames.count(), 0)
    assert sum(people) > 300
    assert not waiting.frames.labelled().exists()
    first = Tab.next(client_as("annotator"))
    assert abs(len(first.task["proposals"]["people"]) - truth.count_at(first.frame.source_s)) <= 3

    save_scene(recording.camera, lines=[])
    assert prepare_demo() == recording
    assert [model.objects.count() for model in (Camera, Recording, Analysis, Dataset)] == [1, 1, 1, 2]
    assert not recording.camera.lines.exists()
