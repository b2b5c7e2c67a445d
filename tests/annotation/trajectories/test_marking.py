import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.trajectories.rows import rows
from footage.cameras import camera_named
from footage.scene import save_scene
from tests.inference.footage import add, crowd_clip


@pytest.fixture
def post(client_as, dataset):
    client = client_as("ml")
    return lambda action, **given: client.post(
        f"/api/datasets/{dataset.pk}/trajectories/{action}/", given, format="json"
    )


def test_only_marked_trajectories_are_offered_to_training(post, dataset, walked):
    first, second = walked(0.1, 0.9), walked(0.9, 0.1)
    assert post("mark", trajectories=[first.pk, second.pk], direction="in", split="test").json() == {
        "changed": 2
    }
    post("mark", trajectories=[second.pk], direction="")
    assert [(row.id, row.label["direction"], row.split) for row in rows(dataset)] == [
        (first.pk, "in", "test")
    ]


@pytest.mark.parametrize("given", [{}, {"direction": "up"}, {"direction": "in", "trajectories": [999]}])
def test_bad_marks_change_nothing(post, dataset, walked, given):
    assert post("mark", **{"trajectories": [walked(0.1, 0.9).pk]} | given).status_code == 400
    assert not list(rows(dataset))


def test_a_line_marks_those_who_cross_it_and_keeps_earlier_marks(post, dataset, camera, walked):
    walked(0.1, 0.9), walked(0.9, 0.1), walked(0.1, 0.4), walked(0.1, 0.9, direction="out")
    assert post("mark-by-line", line=camera.lines.get().pk).json() == {"changed": 2}
    assert [row.direction for row in dataset.trajectories.all()] == ["in", "out", "", "out"]


def test_a_dataset_keeps_to_one_camera(post, walked):
    walked(0.1, 0.9)
    other = camera_named("Hall")
    save_scene(other, lines=[{"name": "Stairs", "points": [[0.5, 0], [0.5, 1]]}])
    assert "another camera" in post("collect", camera=other.pk).text
    assert "not on the camera" in post("mark-by-line", line=other.lines.get().pk).text


def test_the_page_has_a_fixed_number_of_queries_and_names_stay_text(client_as, dataset, walked):
    client, counts = client_as("ml"), []
    for more in (1, 1, 30):
        for _ in range(more):
            walked(0.1, 0.9)
        with CaptureQueriesContext(connection) as queries:
            page = client.get(dataset.get_absolute_url()).text
        counts.append(len(queries))
    assert counts[1] == counts[2]
    assert "&lt;b&gt;é" in page
    assert "<b>é" not in page


def test_trajectories_are_copied_once_from_analyses_and_outlast_them(
    post, client_as, dataset, camera, run_jobs
):
    post("collect", camera=camera.pk)
    assert "Analyse a recording" in run_jobs()[-1].message
    recording = add(crowd_clip())
    run_jobs()
    recording.analyses.update(complete=False)  # as while a new line is being applied
    post("collect", camera=camera.pk, most=2)
    run_jobs()
    assert dataset.trajectories.count() == 2
    for _ in range(2):
        post("collect", camera=camera.pk)
        run_jobs()
    paths = [str(row.points) for row in dataset.trajectories.all()]
    assert len(set(paths)) == len(paths) > 2
    lead, url = client_as("lead"), f"/api/datasets/{dataset.pk}/trajectories/"
    assert lead.get(f"{url}picture/")["Content-Type"] == "image/jpeg"
    recording.delete()
    assert lead.get(url).json()["count"] == len(paths)
    assert lead.get(f"{url}picture/").status_code == 404
