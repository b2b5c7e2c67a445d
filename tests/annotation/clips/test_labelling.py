from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.clips.models import Clip
from annotation.clips.rows import rows
from annotation.clips.verdicts import VERDICTS, label_incident
from annotation.models import Dataset
from tests.vision.video.clips import seen
from vision.video import Video


def claim(client, **given):
    reply = client.post("/api/queue/clips/", given, format="json")
    return reply.json()["id"] if reply.status_code == 200 else None


def label(client, pk, **given):
    return client.patch(f"/api/clips/{pk}/", given, format="json")


def test_annotators_get_different_clips_and_see_no_others(client_as, imported):
    one, other = imported("a.mp4", "b.mp4")
    first, second, third = (client_as("annotator") for _ in range(3))
    assert [claim(first), claim(second), claim(first), claim(third)] == [one.pk, other.pk, one.pk, None]
    assert [first.get(clip.video_url).status_code for clip in (one, other)] == [200, 404]
    Clip.objects.filter(pk=one.pk).update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert claim(third) == one.pk
    assert label(first, one.pk, fight=True).status_code == 404


def test_spans_are_merged_and_wait_for_a_lead(client_as, dataset, imported):
    imported("a.mp4")
    pk = claim(annotator := client_as("annotator"))
    assert label(annotator, pk, spans=[[2.5, 1.2], [0.5, 1.5]]).json()["spans"] == [[0.5, 2.5]]
    assert [(row.label, row.standing) for row in rows(dataset)] == [
        ({"fight": True, "spans": [[0.5, 2.5]]}, "unreviewed")
    ]
    client_as("lead").post(dataset.get_absolute_url(), {"clips": [pk], "action": "accept"})
    assert next(rows(dataset)).standing == "accepted"
    assert label(annotator, pk, fight=False).status_code == 404


@pytest.mark.parametrize(
    "given",
    [
        {"spans": [[0, 9]]},
        {"spans": [[1, 1.2]]},
        {"spans": [[0, 2]], "fight": False},
        {"spans": [[0]]},
        {"split": "test"},
    ],
)
def test_a_label_that_cannot_be_is_refused(client_as, imported, given):
    imported("a.mp4")
    pk = claim(annotator := client_as("annotator"))
    assert label(annotator, pk, **given).status_code == 400
    assert Clip.objects.get().fight is None


def test_a_stretch_of_footage_is_cut_in_pieces_once(ml, dataset, record, run_jobs):
    recording = record(count=140, rate=2)
    given = {"recording": recording.pk, "start_s": "10", "end_s": "0:50", "fight": "false"}
    assert ml.post(f"/datasets/{dataset.pk}/clips/cut/", given).status_code == 302
    run_jobs()
    assert list(dataset.clips.values_list("start_s", "duration_s", "fight")) == [
        (10, 20, False),
        (30, 20, False),
    ]
    assert "has that stretch already" in ml.post(f"/datasets/{dataset.pk}/clips/cut/", given).text


def test_a_lead_cannot_see_footage_by_cutting_clips_from_it(client_as, dataset, record):
    given = {"recording": record().pk}
    assert (
        client_as("lead").post(f"/api/datasets/{dataset.pk}/clips/", given, format="json").status_code == 400
    )


def incident_in(recording, start_s, end_s):
    starts_at, ends_at = (recording.starts_at + timedelta(seconds=t) for t in (start_s, end_s))
    return SimpleNamespace(
        pk=7, camera_id=recording.camera_id, starts_at=starts_at, ends_at=ends_at, where=[0, 0, 1, 1]
    )


def test_a_verdict_is_a_clip_that_follows_it_and_outlives_the_recording(
    record, user_with, run_jobs, committed, stored
):
    Dataset.objects.create(name=VERDICTS)
    recording, manager = record(count=50, rate=5), user_with("manager")
    incident = incident_in(recording, 4, 7)
    label_incident(incident, True, manager)
    run_jobs()
    with committed():
        recording.delete()
    clip = label_incident(incident, False, manager)
    assert [row.label for row in rows(clip.dataset)] == [{"fight": False, "where": [0, 0, 1, 1]}]
    assert [number for _, number in seen(Video(default_storage.path(clip.file)))] == list(range(20, 35))
    with committed():
        label_incident(incident, None, manager)
    assert (Clip.objects.count(), stored()) == (0, [])


def test_a_verdict_without_footage_makes_no_clip(record, user_with, run_jobs):
    recording, manager = record(), user_with("manager")
    assert label_incident(incident_in(recording, 60, 65), True, manager) is None
    label_incident(incident_in(recording, 0, 2), True, manager)
    recording.delete()
    assert "deleted first" in run_jobs()[-1].message
    assert not Clip.objects.exists()


def test_pages_take_as_many_queries_for_many_clips_as_for_one(ml, dataset, imported):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for url in (dataset.get_absolute_url(), "/datasets/", f"/api/datasets/{dataset.pk}/clips/"):
                assert ml.get(url).status_code == 200
        return len(made)

    (clip,) = imported("fight/a.mp4")
    queries()
    few = queries()
    for _ in range(20):
        clip.pk, clip.labelled_by = None, ml.user
        clip.save()
    assert queries() == few


def test_what_is_for_frames_neither_offers_nor_takes_a_dataset_of_clips(client_as, dataset, record):
    client, pk = client_as("lead", "ml"), dataset.pk
    for url in (
        "/datasets/{}/stills/",
        "/datasets/{}/export/",
        "/labelling/progress/{}/",
        "/api/datasets/{}/frames/",
    ):
        assert client.get(url.format(pk)).status_code == 404, url
    assert client.get("/api/moments/").json() == []
    moment = {"recording": record().pk, "t": 0, "dataset": pk}
    assert client.post("/api/moments/", moment, format="json").status_code == 400
    assert client.patch(f"/api/datasets/{pk}/", {"holds": "frames"}, format="json").status_code == 400
    assert client.get(f"/datasets/{pk}/")["Location"] == dataset.get_absolute_url()


def test_a_models_gallery_draws_where_it_looked():
    detail = {"at_s": 1.0, "where": [0.25, 0.0, 0.75, 0.5]}
    html = render_to_string("registry/cases/clips.html", {"case": {"item": 3, "detail": detail}})
    assert 'd="M0.25 0.0H0.75V0.5H0.25Z"' in html
    assert "/api/clips/3/video/#t=1.0" in html
