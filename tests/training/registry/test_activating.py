import pytest

from accounts.models import AuditEntry
from annotation.editor.prelabelling import request_prelabels
from annotation.models import Frame
from footage.cameras import camera_named
from inference.analyses import ANALYSE
from jobs.models import Job
from tests.annotation import labelling
from tests.inference.footage import add, slow_clip
from tests.training.registry.making import evaluate, make_dataset, make_model
from training.registry.activating import activate, release, roll_back
from training.registry.active import models_for, models_named
from training.registry.catalogue import delete_model, edit_model, model_named
from training.registry.models import Activation
from vision.errors import BadInput
from vision.kinds.roles import Role

pytestmark = pytest.mark.django_db


def in_use(camera=None):
    by_role = models_for(camera).by_role
    return by_role[Role.COUNTER].name, by_role[Role.DETECTOR].name


def ask(client, model, **body):
    return client.post(f"/api/models/{model.pk}/activate/", body, format="json")


def test_a_camera_has_its_own_model_or_else_that_of_all(gate, django_assert_num_queries):
    hall = camera_named("Hall")
    assert in_use() == in_use(gate) == ("starter", "starter")
    activate(make_model("own"), ["counter"], gate, confirmed=True)
    activate(make_model("shared"), confirmed=True)
    with django_assert_num_queries(1):
        assert in_use(gate.pk) == ("own", "shared")
    assert in_use() == in_use(hall) == ("shared", "shared")
    [released] = release(gate, None, None)
    assert in_use(gate) == ("shared", "shared")
    roll_back(released, None)
    assert in_use(gate) == ("own", "shared")


def test_rolling_back_walks_down_the_history_past_deleted_models(ml):
    models = [make_model(name) for name in ("one", "two", "three")]
    for model in models:
        activate(model, confirmed=True)
    delete_model(models[1], None)
    for expected in ("one", "starter"):
        latest = Activation.objects.filter(state="current").first()
        assert len(ml.post(f"/api/activations/{latest.pk}/roll-back/").json()) == 2
        assert in_use() == (expected, expected)
        assert ml.post(f"/api/activations/{latest.pk}/roll-back/").status_code == 400
    history = ml.get("/api/activations/").json()["results"]
    assert [(one["model_name"], one["state"]) for one in history[::2]] == [
        ("three", "undone"),
        ("two", "deleted"),
        ("one", "undone"),
    ]
    assert AuditEntry.objects.filter(action="rolled back model", user=ml.user).count() == 2


@pytest.mark.parametrize(
    ("count", "trained_on", "rival_trained_on", "doubt"),
    [
        (29, [], [], ""),
        (26, [], [], ""),
        (29, [], [0], ""),
        (22, [], [], "new scores worse than old on the test split of Platform. Mean absolute error: 8"),
        (22, [], [0], "old trained on 1 of these items"),
        (29, [0], [], "new trained on 1 of the 2 items on which it was compared"),
    ],
)
def test_a_model_not_shown_to_be_as_good_needs_a_confirmation(
    ml, run_jobs, count, trained_on, rival_trained_on, doubt
):
    old, new = (
        make_model("old", 26, trained_on=rival_trained_on),
        make_model("new", count, trained_on=trained_on),
    )
    activate(old, confirmed=True)
    evaluate(run_jobs, [old, new], make_dataset(numbers=[0, 1], tests=[0, 1]))
    reply = ask(ml, new)
    if doubt:
        assert reply.status_code == 409
        assert doubt in reply.json()["reasons"][0]
        assert in_use() == ("old", "old")
        reply = ask(ml, new, confirmed=True)
        assert doubt in AuditEntry.objects.get(action="activated model", user=ml.user).details["despite"]
    assert reply.status_code == 200
    assert in_use() == ("new", "new")


def test_a_fair_test_overrules_a_flagged_one(ml, run_jobs):
    old, new = make_model("old", 22, trained_on=[0]), make_model("new", 29)
    activate(old, confirmed=True)
    evaluate(run_jobs, [old, new], make_dataset("Seen", [0], [0], crowd=22))
    evaluate(run_jobs, [old, new], make_dataset("Fresh", [1]))
    assert ask(ml, new).status_code == 200


def test_the_page_asks_for_a_confirmation_of_a_model_that_was_never_compared(ml, run_jobs, gate):
    model = make_model("new")
    evaluate(run_jobs, [model], make_dataset(numbers=[0]))
    url = f"/models/{model.pk}/activate/?camera={gate.pk}"
    assert "new has not been compared with starter" in ml.post(url, {"roles": "counter"}).text
    assert in_use(gate) == ("starter", "starter")
    assert ml.post(url, {"roles": "counter", "confirmed": "on"}).status_code == 302
    assert (in_use(gate), in_use()) == (("new", "starter"), ("starter", "starter"))


def test_a_camera_that_is_gone_does_not_mean_all_cameras(ml):
    model = make_model("new")
    ml.post(f"/models/{model.pk}/activate/?camera=999", {"roles": "counter", "confirmed": "on"})
    assert ask(ml, model, camera=999, confirmed=True).status_code == 400
    assert in_use() == ("starter", "starter")


@pytest.mark.parametrize("parts", [[], ["head"]])
def test_a_model_takes_no_role_that_it_never_learned(ml, parts):
    model = make_model("heads", parts=parts)
    assert "has not learned the role detector" in ask(ml, model, roles=["detector"], confirmed=True).text
    assert ask(ml, model, confirmed=True).status_code == 200
    assert in_use() == ("heads", "starter")


def test_a_model_of_one_view_and_its_descendants_serve_single_cameras(ml, gate):
    model = make_model("child", parents=[make_model("view", per_camera=True)], cameras=[gate.pk])
    assert "cannot serve all cameras" in ask(ml, model, confirmed=True).text
    assert "no frames from Hall" in ask(ml, model, camera=camera_named("Hall").pk).text
    assert "no frames from" not in ask(ml, model, camera=gate.pk).text


def test_an_analysis_finds_its_models_again_after_a_rename():
    model = make_model("before")
    [activation, _] = activate(model, confirmed=True)
    versions = models_for(None).versions
    roll_back(activation, None)
    edit_model(model, "after", "", None)
    assert models_named(versions).by_role[Role.COUNTER] == model.stored()
    delete_model(model, None)
    with pytest.raises(BadInput, match="before has been deleted"):
        models_named(versions)


def test_each_frame_is_pre_labelled_by_the_model_of_its_camera(client_as, run_jobs, gate):
    dataset = labelling.make_dataset(1)
    [at_gate] = labelling.add_frames(dataset, ["gate.png"], camera=gate)
    tab = labelling.Tab.visit(client_as("lead"), at_gate)
    activate(make_model("shared", 22), confirmed=True)
    activate(make_model("own", 40), ["counter"], gate, confirmed=True)
    request_prelabels(dataset, None)
    run_jobs()
    proposers = {frame.name: frame.detections.model for frame in Frame.objects.all()}
    assert proposers == {"frame-0.png": "shared", "gate.png": "own + shared"}
    assert tab.get("detections/").json()["detections"]["model"] == "own + shared"
    release(gate, None, None)
    assert tab.get("detections/").json()["detections"] is None


def test_a_held_out_frame_gets_no_help_from_a_model(client_as):
    tab = labelling.Tab.visit(client_as("lead"), labelling.make_dataset(1, held_out=True).frames.get())
    reply = tab.post("detections").json()
    assert (reply["job"], reply["detections"]["labels"]["people"]) == (None, [])
    assert not Job.objects.exists()


def test_stills_are_counted_by_the_named_model_or_else_the_active_one(ml):
    image = make_dataset(numbers=[0]).frames.get().image
    activate(make_model("shared", 22), confirmed=True)
    make_model("Other", 40)
    for named, count in (({}, 22), ({"model": "other"}, 40)):
        [counted] = ml.post("/api/counts/", {"image": image.open(), **named}).json()
        assert counted["count"] == pytest.approx(count, abs=0.01)


def test_only_recordings_of_cameras_that_use_the_model_are_analysed_again(ml, run_jobs, gate, tmp_path):
    clip, model = slow_clip(tmp_path / "clip.mp4", 2), make_model("shared", 22)
    at_gate, in_hall = add(clip), add(clip, "Hall")
    Job.objects.update(state="cancelled")
    url = f"/api/models/{model.pk}/reanalyse/"
    assert "Activate it first" in ml.post(url).text
    activate(model, confirmed=True)
    activate(model_named("starter"), camera=in_hall.camera, confirmed=True)
    assert "No stored recording" in ml.post(url, {"since": "2030-01-01T00:00Z"}).text
    assert ml.post(url).status_code == 202
    analysed = [job.args["recording"] for job in run_jobs() if job.name == ANALYSE]
    assert analysed == [at_gate.pk]
    assert at_gate.analyses.get(current=True).model_versions["counter"]["name"] == "shared"
