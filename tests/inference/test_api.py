import csv
import io
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from footage.cameras import camera_named
from footage.deleting import delete
from footage.models import Camera
from footage.scene import save_scene, scene_of
from inference import incidents, schemas
from inference.models import Measurement
from tests.inference.footage import NOON, made_up
from tests.inference.test_commands import analyse, run
from tests.vision.video.clips import make_clip


@pytest.fixture
def client(client_as):
    return client_as("manager")


def upload(path):
    return SimpleUploadedFile(path.name, path.read_bytes())


def text_of(response):
    return b"".join(response.streaming_content).decode()


def with_incident(analysis, t=5):
    figures = {"confidence": 0.9, "facts": {"count_before": 9, "count_after": 1}}
    times = {"start_s": t, "raised_s": t + 1, "end_s": t + 2}
    incidents.link(analysis.findings.create(revision=0, kind="dispersal", **times, **figures))
    return analysis


def test_a_posted_video_leads_to_the_json_of_the_command(client, run_jobs, tmp_path):
    clip, lines = make_clip(tmp_path / "Süd 1.mp4", 25), ["48,0,48,64", "0,9,96,9"]
    posted = client.post("/api/analyses/", {"video": upload(clip), "camera": "Gate", "line": lines})
    assert (posted.status_code, posted.json()["state"]) == (202, "queued")
    assert client.get(posted.json()["result"]).status_code == 409
    run_jobs()
    assert client.get(f"/api/analyses/{posted.json()['id']}/").json()["state"] == "done"

    printed = analyse(clip, "--camera", "gate", *(f"--line={line}" for line in lines))
    result = json.loads(text_of(client.get(posted.json()["result"])))
    assert result == printed | {"analysis": posted.json()["id"]}
    described = schemas.ResultSerializer().fields
    assert set(result) == set(described)
    assert {"fight", *result["samples"][0]} == set(described["samples"].child.fields)


def test_a_refused_video_or_line_leaves_nothing(client, tmp_path, media_root):
    clip = make_clip(tmp_path / "clip.mp4", 5)
    for data, cause in [
        ({"video": SimpleUploadedFile("a.mp4", b"Not a video.\n"), "camera": "New"}, "text, not video"),
        ({"video": upload(clip), "line": "1,2"}, "not four numbers"),
        ({"camera": "New"}, "No file"),
    ]:
        response = client.post("/api/analyses/", data)
        assert (response.status_code, cause in response.text) == (400, True)
    assert not Camera.objects.exists()
    assert not [path for path in media_root.rglob("*") if path.is_file()]


def test_posted_images_get_the_counts_of_the_command(client, tmp_path):
    Image.effect_noise((64, 48), 60).save(image := tmp_path / "a.png")
    counted = client.post("/api/counts/", {"image": [upload(image), upload(image)]}).json()
    assert counted == [json.loads(run("count", image, "--json")) | {"path": "a.png"}] * 2
    for data, cause in [
        ({"image": SimpleUploadedFile("b.jpg", b"text")}, "b.jpg is not an image"),
        ({"image": upload(image), "model": "best"}, "The models are: starter"),
        ({"image": [upload(image) for _ in range(33)]}, "32"),
    ]:
        response = client.post("/api/counts/", data)
        assert (response.status_code, cause in response.text) == (400, True)


def test_the_csv_has_local_times_gaps_and_no_formulas(client, camera):
    [line], [zone] = scene_of(camera)["lines"], scene_of(camera)["zones"]
    analysis = with_incident(made_up(camera, NOON.replace(month=7), 30, gaps=[(12, 21), (25, 30)]))
    save_scene(camera, lines=[line | {"name": '=SUM(1);=2,"Süd"'}], zones=[zone | {"name": "@hall"}])
    response = client.get(f"/api/analyses/{analysis.pk}/csv/", HTTP_ACCEPT="text/csv")
    assert response["Content-Disposition"] == 'attachment; filename="made up.csv"'
    text = text_of(response)
    header, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff")))
    assert header[-4:] == ["zone: @hall", 'in: =SUM(1);\'=2,"Süd"', 'out: =SUM(1);\'=2,"Süd"', "incident"]
    assert rows[0][:3] == ["2026-07-02 13:00:00.000+01:00", "0", "5.0"]
    assert [row[1] for row in rows if not any(row[2:])] == ["12", "25"]
    assert [row[1] for row in rows if row[-1] == "dispersal"] == ["5", "6", "7"]
    assert [float(row[1]) for row in rows] == [*range(13), *range(21, 26)]


@pytest.mark.parametrize("path", ["analyses", "incidents"])
def test_lists_filter_by_camera_and_time(client, camera, path, django_assert_max_num_queries):
    other = camera_named("Other")
    for hour, each in enumerate([camera, other, camera, camera]):
        with_incident(made_up(each, NOON + timedelta(hours=hour), 20))

    def hours(**query):
        with django_assert_max_num_queries(4):
            return [row["starts_at"][11:13] for row in client.get(f"/api/{path}/", query).json()["results"]]

    assert hours() == ["15", "14", "13", "12"]
    assert hours(camera=camera.pk, since="2026-03-02T12:00:06Z", until="2026-03-02 15:00") == ["14", "12"]
    bad = [
        {"camera": "gate"},
        {"camera": 10**30},
        {"since": "noon"},
        {"since": "2027-01-01", "until": "2026-01-01"},
    ]
    assert [client.get(f"/api/{path}/", query).status_code for query in bad] == [400] * 4


def test_an_analysis_that_has_outlived_its_recording_can_be_deleted(client, camera, run_jobs):
    analysis = with_incident(made_up(camera, NOON, 20))
    assert client.delete(f"/api/analyses/{analysis.pk}/").status_code == 400
    delete(analysis.recording, None)
    assert client.delete(f"/api/analyses/{analysis.pk}/").status_code == 204
    run_jobs()
    assert not Measurement.objects.exists()
    assert [client.get("/api/incidents/", {"withdrawn": gone}).json()["count"] for gone in (False, True)] == [
        0,
        1,
    ]
