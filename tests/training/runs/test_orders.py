"""What the command, the form and the API accept and refuse."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.models import Dataset
from jobs.models import Job
from tests.training.snapshots.making import add, series
from training.runs import orders
from training.runs.forms import RunForm
from training.runs.models import Run
from training.runs.parameters import validated
from vision.errors import BadInput
from vision.kinds.table import kinds

NEW = "/runs/new/?kind=steady"


def filled(form, **changes):
    """What a browser sends for the form as it is shown."""
    shown = {field.name: field.value() for field in form}
    shown |= {
        name: form.fields[name].choices[0][0] for name in ("hold_out", "folds", "device") if not shown[name]
    }
    return {
        name: value for name, value in (shown | changes).items() if value is not None and value is not False
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Name a kind of model: crowdnet"),
        ("yolo --dataset Gate", "no kind of model named 'yolo'"),
        ("steady", "Name a dataset"),
        ("steady --dataset Hall", "no dataset named “Hall”. There are: Gate, Nobody"),
        ("steady --dataset Nobody", "No training frame has a person in it"),
        (
            "steady --dataset Gate --set steps=0",
            "steps cannot be '0'. It must be a whole number, at least 1 and",
        ),
        ("steady --dataset Gate --set rate=nan", "rate cannot be 'nan'"),
        ("steady --dataset Gate --set rate=0,5", "rate cannot be '0,5'"),
        ("steady --dataset Gate --set fault=odd", "one of none, nan"),
        ("steady --dataset Gate --set step=2", "Did you mean steps?"),
        ("steady --dataset Gate --set steps", "--set takes KEY=VALUE"),
        ("steady --dataset Gate --set preset=best", "Its presets are: fine-tune"),
        ("steady --dataset Gate --set start=nothing", "nothing"),
        ("steady --dataset Gate --set offset=absent.json", "absent.json cannot be read"),
        ("steady --dataset Gate --test-share 10", "from 0 to 0.5, not 10"),
        ("steady --dataset Gate --folds 1", "2 to 10 folds"),
        ("steady --dataset Gate --seed -1", "The seed must be from 0"),
        ("steady --dataset Gate --name Starter", "is taken"),
        ("--resume 99999999999999999999", "There is no run"),
    ],
)
def test_the_command_refuses_before_anything_is_stored(db, arguments, cause):
    add("Gate", series("a", 2))
    add("Nobody", series("b", 1), people=0)
    with pytest.raises(BadInput, match=re.escape(cause)):
        call_command("train", *arguments.split())
    assert Run.objects.count() == Job.objects.count() == 0


def test_the_form_of_every_kind_and_preset_is_valid_as_it_is_shown(ml):
    for holds in Dataset.Holds.values:
        Dataset.objects.create(name=holds, holds=holds)
    for name, kind in kinds().items():
        assert "Start training" in ml.get("/runs/new/", {"kind": name}).text
        for preset in ("", *kind.presets):
            shown = RunForm(name, ml.user, None, initial={"preset": preset})
            sent = filled(shown, datasets=[shown.fields["datasets"].queryset.get().pk])
            form = RunForm(name, ml.user, None, sent, {}, initial={})
            assert form.is_valid(), (name, preset, form.errors)
            expected = validated(kind, preset, {})
            assert validated(kind, "", form.order().values) == expected, (name, preset)


def test_the_form_checks_starts_and_clones_with_its_file(ml, dataset, run_jobs):
    sent = filled(ml.get(f"{NEW}&preset=fine-tune&dataset={dataset.pk}").context["form"], compare=False)
    assert "Ready to train" in ml.post("/runs/check/?kind=steady", sent).text
    assert "Steps: Ensure this value" in ml.post("/runs/check/?kind=steady", sent | {"set_steps": 0}).text
    assert "rate cannot be" in ml.post(NEW, sent | {"set_rate": 0}).text
    assert "takes a .json file" in ml.post(NEW, sent | {"set_offset": SimpleUploadedFile("a.pkl", b"1")}).text
    assert not Run.objects.exists()

    ml.post(NEW, sent | {"set_offset": SimpleUploadedFile("two.json", b"2"), "test_share": "30"})
    url = f"/runs/new/?clone={Run.objects.get().pk}"
    ml.post(url, filled(ml.get(url).context["form"], set_steps=5))
    run_jobs()
    clone, first = Run.objects.all()
    assert clone.parameters == first.parameters | {"steps": 5}
    assert (clone.snapshot.counts["test"], clone.preset, clone.compare) == (3, "fine-tune", False)
    assert clone.model.stored().load().facts["count"] == 5


def test_the_api_takes_a_file_only_as_an_upload(ml, dataset, tmp_path, run_jobs):
    (tmp_path / "server.json").write_text("1")
    order = {"kind": "steady", "datasets": [dataset.pk], "compare": False}
    refused = ml.post(
        "/api/runs/", order | {"parameters": {"offset": str(tmp_path / "server.json")}}, format="json"
    )
    assert (refused.status_code, "not a name or a path" in refused.text) == (400, True)

    for name in ("steps", "Offset"):
        misnamed = order | {name: SimpleUploadedFile("four.json", b"4")}
        assert "takes no file named" in ml.post("/api/runs/", misnamed, format="multipart").text
    upload = {"parameters": json.dumps({"steps": 2}), "offset": SimpleUploadedFile("four.json", b"4")}
    made = ml.post("/api/runs/", order | upload, format="multipart").json()
    clone = ml.post(f"/api/runs/{made['id']}/clone/", {"seed": 3}, format="json").json()
    run_jobs()
    clone = ml.get(f"/api/runs/{clone['id']}/").json()
    assert (clone["seed"], clone["parameters"]) == (3, made["parameters"])
    assert clone["evaluations"][0]["scores"]["bias"] == pytest.approx(4)
    assert ml.get(f"/api/runs/{made['id']}/curves/").json()[0]["points"] == [[1, 1], [2, 0.5]]


@pytest.mark.parametrize(
    "change",
    [
        *({"kind": "yolo"}, {"datasets": []}, {"datasets": [10**30]}, {"camera": "x"}, {"folds": 1}),
        *(
            {"parameters": value}
            for value in ([], {"steps": [1]}, {"steps": 1.5}, {"start": 3}, {"rate": None})
        ),
    ],
)
def test_the_api_refuses_bad_orders(ml, dataset, change):
    order = {"kind": "steady", "datasets": [dataset.pk]} | change
    assert ml.post("/api/runs/check/", order, format="json").status_code == 400


def test_a_large_dataset_is_split_by_the_job_and_not_by_the_request(ml, dataset, monkeypatch):
    order = {"kind": "steady", "datasets": [dataset.pk]}
    assert ml.post("/api/runs/check/", order, format="json").json()["counts"] == {
        "train": 8,
        "val": 1,
        "test": 1,
    }
    monkeypatch.setattr(orders, "CHECKED_ROWS", 5)
    assert ml.post("/api/runs/check/", order, format="json").json()["counts"] is None
    dataset.frames.update(state="submitted")
    assert "waiting for review" in ml.post("/api/runs/", order, format="json").text
