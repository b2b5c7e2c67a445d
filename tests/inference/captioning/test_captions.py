import shutil
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.captions.rows import rows
from annotation.models import Dataset
from footage.signals import recording_moved
from inference.analyses import analyse_now
from inference.captioning.models import Caption
from inference.captioning.search import incidents_matching
from inference.captioning.shown import accepted_captions
from inference.incidents import add_by_hand
from inference.models import Incident
from tests.inference.footage import NOON, add, current, report_of, slow_clip
from vision.kinds.roles import Role
from vision.kinds.stored import Stored
from vision.starter.models import STARTERS

MARKUP = "Évacuation <script>alert(1)</script> & =1+1"


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def put(client, caption, text):
    return client.put(f"/api/captions/{caption.pk}/", {"text": text}, format="json")


def texts(recording):
    return [caption["text"] for caption in report_of(current(recording))["captions"]]


def test_a_caption_enters_reports_only_once_accepted_and_judgements_survive_reanalysis(
    recording, manager, model_says
):
    incident = Incident.objects.get(kind="dispersal")
    whole, own = recording.captions.get(subject="recording"), incident.caption
    assert (own.at, own.scene["incident"], own.credit) == (
        incident.raised_at,
        "dispersal",
        "Model-written, not checked",
    )
    assert own.scene["speed"] > whole.scene["speed"] > 0
    assert (texts(recording), accepted_captions([incident])) == (["People run."] * 2, {})
    assert Incident.objects.get(incidents_matching("RUN")) == incident

    assert put(manager, own, "People run.").json()["credit"] == f"Model-written, accepted by {manager.user}"
    assert manager.delete(f"/api/captions/{whole.pk}/").json()["state"] == "rejected"
    scenes = model_says("Other words.")
    analyse_now(recording)
    assert (scenes, texts(recording)) == ([], ["People run."])
    assert accepted_captions([incident.pk])[incident.pk].text == "People run."

    recording.starts_at += timedelta(hours=1)
    recording.save()
    recording_moved.send(None, recording=recording, previous=NOON, by=None)
    recording.delete()
    assert accepted_captions([incident])[incident.pk].at == own.at + timedelta(hours=1)
    assert "The footage is gone" in manager.get("/captions/?q=run").text


def test_a_correction_stays_text_is_found_and_becomes_a_label_with_its_frame(recording, manager, run_jobs):
    caption = Incident.objects.get(kind="dispersal").caption
    assert put(manager, caption, "x" * 501).status_code == put(manager, caption, " ").status_code == 400
    assert put(manager, caption, "First try").json()["state"] == "edited"
    run_jobs()
    put(manager, caption, MARKUP)
    dataset = Dataset.objects.get(name="Corrected captions")
    (row,) = rows(dataset)
    assert (row.label, row.standing) == ({"captions": [MARKUP], "scene": caption.scene}, "accepted")
    assert row.time == pytest.approx(caption.t, abs=0.1)
    for path in (
        "/captions/?q=éVAC",
        f"/incidents/{caption.incident_id}/",
        f"/review/recordings/{recording.pk}/",
    ):
        page = manager.get(path).text
        assert "Évacuation &lt;script&gt;" in page
        assert "<script>alert" not in page
    assert [one["id"] for one in manager.get("/api/captions/?q=1%2B1 éVAC").json()["results"]] == [caption.pk]
    assert "No caption fits" in manager.get("/captions/?q=%25%00").text
    manager.delete(f"/api/captions/{caption.pk}/")
    assert list(rows(dataset)) == []


def test_moments_and_later_incidents_are_described_on_request(
    recording, manager, model_says, run_jobs, django_capture_on_commit_callbacks
):
    def ask(t):
        return manager.post(f"/api/recordings/{recording.pk}/captions/", {"t": t})

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for path in ("/captions/", "/api/captions/", f"/captions/recordings/{recording.pk}/"):
                assert manager.get(path).status_code == 200
        return len(captured)

    before = queries()
    assert [ask(t).status_code for t in (-1, 999, "nan", "soon")] == [400] * 4
    first, last = ask(1).json(), ask(recording.duration_s).json()
    assert (first["state"], ask(1.1).json()["id"]) == ("waiting", first["id"])
    with django_capture_on_commit_callbacks(execute=True):
        by_hand = add_by_hand(
            recording.camera, manager.user, "other", NOON + timedelta(seconds=2), NOON + timedelta(seconds=3)
        )
    model_says("People walk.")
    run_jobs()
    assert {one.pk for one in Caption.objects.filter(text="People walk.")} == {
        first["id"],
        last["id"],
        by_hand.caption.pk,
    }
    assert queries() == before

    model_says("", why="It does not fit the count.")
    manager.post(f"/api/incidents/{by_hand.pk}/caption/")
    run_jobs()
    assert "Withheld. It does not fit the count." in manager.get(f"/captions/incidents/{by_hand.pk}/").text
    assert not Incident.objects.filter(incidents_matching("walk")).exists()


def test_a_captioner_without_its_encoder_fails_no_analysis_and_says_why(
    camera, manager, tmp_path, monkeypatch
):
    lacking = shutil.copytree(
        STARTERS[Role.CAPTIONER].folder, tmp_path / "model", ignore=lambda *_: ["encoder.onnx"]
    )
    monkeypatch.setitem(STARTERS, Role.CAPTIONER, Stored("starter-captions", "double-lstm", lacking))
    analysis = analyse_now(add(slow_clip(tmp_path / "clip.mp4", 3)))
    assert (analysis.state, texts(analysis.recording)) == ("done", [])
    assert "is missing" in manager.get(f"/captions/recordings/{analysis.recording_id}/").text
