"""A run's job, in the test's own process."""

import os
from pathlib import Path

import pytest
from django.core.files.storage import default_storage

from annotation.datasets.deleting import delete_dataset
from annotation.models import Dataset
from jobs import claims
from tests.annotation.labelling import import_labels
from tests.training.snapshots.making import add, series
from training.registry.active import active_models
from training.registry.models import Model
from training.runs import curves
from training.runs.launching import delete_run
from training.runs.models import Point
from training.runs.results import cross_validation, evaluations_of
from training.snapshots.models import Snapshot
from training.snapshots.selection import Selection
from vision.errors import BadInput


def trained_models():
    return Model.objects.filter(origin="trained")


def test_a_run_registers_its_model_and_scores_it_beside_the_one_in_use(train):
    run = train(preset="Fine Tune", name="Gate model", seed=7, compare=True)
    assert run.job.state == "done", run.job.message
    facts = run.model.stored().load().facts
    assert (facts["seed"], facts["saw"]) == (7, [f"a-{number:02}.png" for number in range(9)])
    assert (run.model.name, run.parameters["start"], run.parameters["steps"]) == ("Gate model", "starter", 7)
    assert [parent.name for parent in run.model.parents.all()] == ["starter"]
    assert run.model.facts["code_version"] == run.code_version != ""
    own, [rival] = evaluations_of(run)
    assert (own.values["mae"], own.flagged, rival.model.name) == (pytest.approx(0), 0, "starter")
    assert own.test_key == rival.test_key
    assert active_models()["counter"].name == "starter"
    assert not (run.folder / "work").exists()


def test_a_resumed_run_has_the_labels_and_files_that_it_began_with(
    train, dataset, run_jobs, monkeypatch, user_with, django_capture_on_commit_callbacks
):
    run = train({"fault": "memory"})
    import_labels(dataset.frames.first(), {"people": [{"point": [1, 1]}]})
    images = list(dataset.frames.values_list("image", flat=True))
    with django_capture_on_commit_callbacks(execute=True):
        delete_dataset(dataset, user_with("ml"))
    assert not any(map(default_storage.exists, images))

    monkeypatch.setattr("tests.training.runs.sample.ERRORS", {})
    claims.retry(run.job)
    assert run_jobs()[0].state == "done"
    run.refresh_from_db()
    assert run.model.stored().load().facts["count"] == 3
    assert "From step 2," in " ".join(run.job.log.values_list("text", flat=True))
    assert [step for step, _ in curves.curves_of(run)[0]["points"]] == [1, 2, 3, 4]


@pytest.mark.parametrize("fault", ["memory", "cuda", "allocator"])
def test_running_out_of_memory_says_what_to_do(train, fault):
    run = train({"fault": fault})
    assert run.failure.startswith("Training ran out of memory. Start a run with a smaller batch")
    assert not trained_models().exists()


def test_a_loss_that_turns_nan_is_reported_on_a_page_that_loads(train, ml):
    run = train({"fault": "nan"})
    page = ml.get(run.get_absolute_url()).text
    assert "Training diverged. The loss is no longer a number at step 3. Try a lower" in page
    assert "<line-plot" in page
    assert "NaN" not in page
    assert ml.get(f"/api/runs/{run.pk}/").json()["diverged"] is True
    assert not trained_models().exists()


def test_a_missing_gpu_says_what_to_do(train, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "has none that torch can use. Choose the device auto or cpu" in train(device="cuda").failure


def test_a_dataset_that_is_deleted_or_emptied_in_the_queue_fails_the_run_plainly(queue, dataset, run_jobs):
    queue()
    dataset.frames.update(state="returned")
    assert "“Gate” has no accepted labels" in run_jobs()[0].message
    dataset.frames.update(state="accepted")
    queue()
    Dataset.objects.all().delete()
    assert "“Gate” was deleted before the run began" in run_jobs()[0].message


def test_a_frame_whose_file_is_gone_is_named_and_leaves_no_snapshot(train, dataset, media_root):
    default_storage.delete(dataset.frames.get(name="a-04.png").image.name)
    (abandoned := media_root / "snapshots" / "abandoned").mkdir(parents=True)
    os.utime(abandoned, (0, 0))
    assert "The file of “a-04.png” in “Gate” is gone" in train().failure
    assert not any((media_root / "snapshots").iterdir())


def test_cross_validation_never_tests_on_what_a_fold_learned(train):
    add("Gate", series("b", 10, group="another"), people=9)
    run = train(selection=Selection(folds=2))
    assert [(fold["size"], fold["flagged"]) for fold in run.folds] == [(10, 0)] * 2
    assert cross_validation(run)["mae"] == pytest.approx({"mean": 6, "deviation": 0}, abs=1e-4)
    assert len(run.model.stored().load().facts["saw"]) == 20
    assert {curve["fold"] for curve in curves.curves_of(run)} == {None, 1, 2}


def test_a_long_curve_is_thinned_and_a_short_one_beside_it_is_not(train):
    run = train()
    Point.objects.bulk_create(Point(run=run, fold=0, curve="gain", step=n, value=n) for n in range(3000))
    gain, loss, _ = curves.curves_of(run)
    assert (len(gain["points"]), gain["points"][-1], len(loss["points"])) == (300, [2999, 2994.5], 4)
    assert [plot["title"] for plot in curves.plots_of(run)] == ["Loss", "Gain"]


def test_deleting_a_run_frees_its_snapshot_and_keeps_its_model(
    train, queue, django_capture_on_commit_callbacks
):
    run = train(selection=Selection(test_share=0))
    folder = Path(default_storage.path(run.snapshot.folder))
    assert any(folder.iterdir())
    with django_capture_on_commit_callbacks(execute=True):
        delete_run(run, None)
    assert (folder.exists(), Snapshot.objects.count(), trained_models().get().url) == (False, 0, "")
    with pytest.raises(BadInput, match="Cancel it first"):
        delete_run(queue(), None)
