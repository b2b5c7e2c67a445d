from datetime import timedelta

import pytest
from django.template.loader import render_to_string

from annotation.datasets import choosing
from annotation.datasets.deleting import delete_dataset
from annotation.models import Dataset, Detections, Frame, Proposal
from footage.models import Camera, Recording
from inference.models import Analysis, Measurement
from jobs.models import Job
from tests.annotation.labelling import Tab
from tests.training.improve.conftest import PEAK_S, label_all
from tests.training.registry.making import make_model
from training.improve import steps
from training.improve.models import Improvement
from training.registry.activating import activate
from training.registry.active import active_models
from training.runs.models import Run
from vision.simulation.demo import demo_truth


def times(dataset):
    return set(dataset.frames.values_list("source_s", flat=True))


def card_for(camera, user, version, peak):
    analysis = Analysis(
        current=True, model_versions={"counter": {"version": version}}, summary={"count": [1, peak, peak]}
    )
    context = {"camera": camera, "user": user, "recording": {"analyses": {"all": [analysis]}}}
    return render_to_string("improve/parts/accuracy.html", context)


def test_held_out_frames_have_the_peak_stay_fixed_and_are_apart_from_the_rest(step):
    step("pick")
    training, held_out = Improvement.objects.get().datasets
    first = times(held_out)
    assert (len(first), training.frames.count(), PEAK_S in first) == (12, 20, True)
    assert min(first) < 30
    step("pick")
    assert (times(held_out), training.frames.count()) == (first, 40)
    assert min(abs(one - other) for one in first for other in times(training)) >= 2


def test_a_peak_between_the_even_steps_is_found_through_the_measurements(step, camera, monkeypatch):
    monkeypatch.setattr(choosing, "CANDIDATES_RANGE", (8, 8))
    minute = {"seconds": 60, "samples": 1, "count_sum": 1, "count_peak": 30, "summary": {}}
    starts_at = Recording.objects.get().starts_at + timedelta(seconds=PEAK_S - 10)
    Measurement.objects.create(camera=camera, starts_at=starts_at, **minute)
    monkeypatch.setattr(choosing.FrameIndex, "about_every", choosing.FrameIndex.every)
    step("pick")
    assert PEAK_S in times(Improvement.objects.get().held_out)


def test_no_model_helps_to_label_held_out_frames(step, run_jobs, client_as, monkeypatch):
    monkeypatch.setattr("training.improve.picking.TRAINING_FRAMES", 2)
    step("pick")
    training, held_out = Improvement.objects.get().datasets
    annotator = client_as("annotator")
    task = Tab.next(annotator, dataset=held_out.pk)
    assert not annotator.post(f"/api/tasks/{task.id}/detections/").json()["detections"]["labels"]["people"]
    assert "from nothing" in annotator.get(f"/api/tasks/{task.id}/carried/").text
    client_as("ml").post(f"/api/datasets/{held_out.pk}/prelabel/")
    run_jobs()
    for made in (Proposal, Detections):
        assert list(made.objects.values_list("frame__dataset", flat=True)) == [training.pk] * 2


def test_the_whole_path_measures_the_camera_until_another_model_is_in_use(step, camera, ml, client_as):
    manager, review = client_as("manager"), Recording.objects.get().review_url
    page, accuracy = f"/runs/cameras/{camera.pk}/", f"/api/cameras/{camera.pk}/accuracy/"
    assert "Not measured" in manager.get(review).text
    assert manager.get(accuracy).json()["mae"] is None
    assert "Pick frames first" in step("train")
    step("pick")
    assert "12 of the 12 held-out frames are still to be labelled" in step("train")
    label_all()
    Frame.objects.filter(source_s=PEAK_S).update(state="submitted")
    assert "1 of the 12 held-out frames wait for review" in step("train")
    assert ml.get(page).context["step"] == "train"

    assert step("train", unreviewed=True) is None
    run = Run.objects.get()
    assert (run.snapshot.counts, run.model.name) == ({"train": 18, "val": 2, "test": 12}, "Gate-1")
    shown = ml.get(page)
    assert (shown.context["step"], "% less" in shown.text) == ("activate", True)
    assert manager.get(accuracy).json()["model"] == "starter"

    ml.post(f"{page}activate/")
    assert (active_models(camera)["counter"], active_models()["counter"].name) == (run.model, "starter")
    measured = manager.get(accuracy).json()
    assert [(level["low"], level["frames"]) for level in measured["levels"]] == [(11, 11), (26, 1)]
    assert (measured["densest"], measured["levels"][1]["bias"] < -12) == (30, True)
    assert "had 30 people. In denser crowds it may undercount" in manager.get(review).text
    assert ml.get(page).context["step"] == "done"
    assert "counted by another model" in card_for(camera, ml.user, "an older one", peak=20)
    assert "reaches 45 people" in card_for(camera, ml.user, run.model.version, peak=45)
    assert "This recording" not in card_for(camera, ml.user, run.model.version, peak=30.4)

    activate(make_model("Another", count=13), camera=camera, confirmed=True)
    assert "Not measured" in manager.get(review).text
    step("measure", unreviewed=True)
    assert manager.get(accuracy).json()["levels"][1]["bias"] == pytest.approx(-17, abs=0.1)


def test_a_deleted_dataset_is_made_again_under_a_free_name(step, ml):
    step("pick")
    delete_dataset(Improvement.objects.get().held_out, ml.user)
    Dataset.objects.create(name="gate (HELD OUT)")
    step("pick")
    training, held_out = Improvement.objects.get().datasets
    assert (held_out.name, held_out.frames.count()) == ("Gate (held out 2)", 12)
    assert not times(held_out) & times(training)


def test_a_step_waits_for_the_one_before_and_needs_footage(step, camera, ml):
    job = steps.pick_frames(camera, ml.user)
    assert "Wait for “Pick frames of Gate”" in step("pick")
    Job.objects.filter(pk=job.pk).update(state="cancelled")
    Recording.objects.all().delete()
    assert "has no footage" in step("pick")


def test_only_the_demos_frames_get_the_simulators_labels_and_are_marked(step, camera, ml):
    step("pick")
    assert "only the demo's recording" in step("fill")
    Camera.objects.update(simulated=True)
    Recording.objects.update(name="demo.mp4")
    step("fill")
    frame = Frame.objects.order_by("source_s").first()
    assert (frame.state, frame.people_count) == ("accepted", demo_truth().count_at(frame.source_s))
    assert "no person drew them" in frame.dataset.description
    assert "Labels from the simulator" in ml.get(f"/runs/cameras/{camera.pk}/").text
