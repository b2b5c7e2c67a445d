import json
import shutil
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.training.registry.making import checksum, evaluate, make_dataset, make_model, write_model
from training.registry import registering
from training.registry.activating import activate
from training.registry.active import models_for
from training.registry.catalogue import model_named
from training.registry.evaluating import request_evaluation
from training.registry.models import Evaluation, Model
from vision.errors import BadInput
from vision.kinds.roles import Role
from vision.starter.models import PEOPLE, STARTERS

pytestmark = pytest.mark.django_db


def test_a_starter_has_a_card_and_passes_on_its_terms(ml):
    starter = model_named("Starter")
    grandchild = make_model("grandchild", parents=[make_model("child", parents=[starter])])
    assert "Known weaknesses" in ml.get(starter.get_absolute_url()).text
    for model, inherits in ((starter, True), (grandchild, True), (make_model("own data"), False)):
        assert ("research-only terms" in ml.get(model.get_absolute_url()).text) == inherits
    assert "through child" in ml.get(grandchild.get_absolute_url()).text


def test_a_release_that_replaces_a_starter_retires_its_scores(run_jobs, monkeypatch, tmp_path):
    before = model_named("starter")
    evaluate(run_jobs, [before], make_dataset(numbers=[0]))
    write_model(tmp_path)
    (tmp_path / "learned.json").write_text(json.dumps([checksum(5)]))
    for role in (Role.COUNTER, Role.DETECTOR):
        monkeypatch.setitem(STARTERS, role, replace(PEOPLE, folder=tmp_path))
    after = model_named("starter")
    assert (after.pk, after.trained_on([checksum(4), checksum(5)])) == (before.pk, {checksum(5)})
    assert (Evaluation.objects.count(), Evaluation.objects.current().count()) == (1, 0)


def test_a_name_that_is_taken_gets_a_number():
    names = [make_model(name).name for name in ("", "\0", "Gate  Süd", "GATE SÜD", "starter", "Active")]
    assert names == ["crowdnet-1", "crowdnet-2", "Gate Süd", "GATE SÜD-2", "starter-2", "Active-2"]


def test_a_model_that_is_not_registered_leaves_no_files(tmp_path, media_root):
    write_model(tmp_path)
    with pytest.raises(KeyboardInterrupt), registering.kept(tmp_path, "crowdnet"):
        raise KeyboardInterrupt
    assert list((media_root / "models").iterdir()) == []


def test_a_model_whose_files_are_lost_says_so_and_can_be_rolled_back(ml):
    model = make_model("lost")
    [activation, _] = activate(model, confirmed=True)
    shutil.rmtree(model.stored().folder)
    with pytest.raises(BadInput, match="files of the model lost are missing"):
        models_for(None)
    assert ml.get(model.get_absolute_url()).status_code == 200
    assert "Rolled back" in ml.post(f"/models/history/{activation.pk}/roll-back/", follow=True).text
    assert models_for(None).by_role == STARTERS


def test_renaming(ml):
    model, starter = make_model("one"), model_named("starter")
    make_model("two")
    url = f"/api/models/{model.pk}/"
    assert "is taken" in ml.patch(url, {"name": "TWO"}).text
    assert "cannot be renamed" in ml.patch(f"/api/models/{starter.pk}/", {"name": "mine"}).text
    assert ml.patch(url, {"name": "ONE", "kind": "acf"}).json()["kind"] == "crowdnet"
    ml.post(f"/models/{model.pk}/edit/", {"name": "<b>Night</b>", "description": "Lamps on"})
    [found] = ml.get("/api/models/", {"name": "<B>night</b>", "role": "counter"}).json()["results"]
    assert (found["id"], found["description"]) == (model.pk, "Lamps on")
    assert "&lt;b&gt;Night" in ml.get("/models/", {"q": "LAMPS"}).text


def test_a_model_that_something_needs_is_not_deleted(ml, django_capture_on_commit_callbacks):
    parent, active, busy = (make_model(name) for name in ("parent", "in use", "busy"))
    child = make_model("child", parents=[parent])
    activate(active, confirmed=True)
    request_evaluation([busy], [make_dataset()], None)
    causes = {parent: "Delete them first: child", active: "is in use", busy: "A job is using"}
    for model, cause in {**causes, model_named("starter"): "part of the product"}.items():
        assert cause in ml.get(f"/models/{model.pk}/delete/").text
        assert cause in ml.delete(f"/api/models/{model.pk}/").json()["detail"]
    folder = child.stored().folder
    with django_capture_on_commit_callbacks(execute=True):
        ml.post(f"/models/{child.pk}/delete/")
    assert not Model.objects.filter(name="child").exists()
    assert not folder.exists()
    assert parent.stored().folder.exists()


def test_pages_take_a_fixed_number_of_queries(ml, run_jobs, gate):
    dataset, line = make_dataset(numbers=[0]), [make_model("first")]

    def queries_with_more(count):
        for _ in range(count):
            line.append(make_model("", 21 + len(line), parents=line[-1:], by=ml.user, cameras=[gate.pk]))
            activate(line[-1], camera=gate, by=ml.user, confirmed=True)
        evaluations = evaluate(run_jobs, line, dataset)
        urls = [
            *("/models/", "/models/history/", "/models/evaluate/", line[-1].get_absolute_url()),
            *(f"/models/{line[0].pk}/activate/?camera={gate.pk}", evaluations[0].get_absolute_url()),
            "/models/compare/?" + "&".join(f"evaluation={one.pk}" for one in evaluations),
            *("/api/models/", "/api/evaluations/", "/api/activations/"),
        ]
        counts = []
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert ml.get(url).status_code == 200
            counts.append(len(queries))
        return counts

    assert queries_with_more(1) == queries_with_more(3)


@pytest.mark.parametrize("query", ["evaluation=x", "evaluation=999", f"evaluation={10**30}", "evaluation=-1"])
def test_a_comparison_of_nothing_is_not_found(ml, query):
    assert ml.get(f"/models/compare/?{query}").status_code == 404
