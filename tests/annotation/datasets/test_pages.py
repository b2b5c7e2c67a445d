import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.creating import create_frames
from annotation.datasets import deleting, listing
from annotation.datasets.images import folder_of, store_still
from annotation.models import Dataset, Frame, Revision
from jobs.models import Job
from tests.annotation.datasets.pictures import picture, pictures

PERSON = {"people": [{"body": [1, 1, 20, 41]}]}


def add(dataset, *names, labels=None, **fields):
    frames = [Frame(name=name, image="a.jpg", width=64, height=48, **fields) for name in names]
    return create_frames(dataset, frames, [labels] * len(frames))


def shown(client, dataset, **filters):
    on_page = [frame.name for frame, *_ in client.get(dataset.get_absolute_url(), filters).context["tiles"]]
    by_api = client.get(f"/api/datasets/{dataset.pk}/frames/", filters).json()["results"]
    assert on_page == [frame["name"] for frame in by_api]
    return on_page


def act(client, dataset, action, frames=(), query="", **more):
    given = {"action": action, "frames": [frame.pk for frame in frames], **more}
    return client.post(dataset.get_absolute_url() + query, given, follow=True)


def test_a_dataset_is_made_once_whatever_the_letter_case(lead):
    assert "No datasets yet" in lead.get("/datasets/").text
    page = lead.post("/datasets/new/", {"name": " Süd  <b>", "min_box_px": 30}, follow=True).text
    assert "No frames yet" in page
    assert "Süd &lt;b&gt;" in page
    assert "already a dataset" in lead.post("/datasets/new/", {"name": "SÜD <b>", "min_box_px": 30}).text
    for given in ({"name": "süd <B>"}, {"name": "\x01"}, {"name": "x" * 101}, {"name": "x", "min_box_px": 0}):
        assert lead.post("/api/datasets/", given).status_code == 400
    assert Dataset.objects.get().created_by == lead.user


def test_a_new_limit_is_applied_to_the_boxes_that_are_there(lead, dataset, run_jobs):
    add(dataset, "a.jpg", labels=PERSON)
    reply = lead.patch(f"/api/datasets/{dataset.pk}/", {"min_box_px": 50, "name": "Evening"}, format="json")
    run_jobs()
    assert (reply.json()["name"], Dataset.objects.get().key, Frame.objects.get().small_count) == (
        "Evening",
        "evening",
        1,
    )


def test_filters(lead, dataset, camera, annotator):
    [first] = add(dataset, "10.jpg", camera=camera, split="train", labels=PERSON)
    add(dataset, "9.jpg", assigned_to=annotator.user, duplicate_of=first)
    add(dataset, "Süd 100%.jpg")
    add(Dataset.objects.create(name="Other"), "other.jpg")
    expected = [
        ({"state": "", "camera": "", "name": ""}, ["9.jpg", "10.jpg", "Süd 100%.jpg"]),
        ({"state": "accepted"}, ["10.jpg"]),
        ({"camera": camera.pk, "split": "train"}, ["10.jpg"]),
        ({"camera": "none", "assignee": "none", "split": "none"}, ["Süd 100%.jpg"]),
        ({"assignee": annotator.user.pk}, ["9.jpg"]),
        ({"mark": "duplicate"}, ["9.jpg"]),
        ({"like": first.pk}, ["9.jpg", "10.jpg"]),
        ({"name": "SÜD"}, ["Süd 100%.jpg"]),
        ({"name": "_"}, []),
    ]
    assert [(filters, shown(lead, dataset, **filters)) for filters, _ in expected] == expected
    for filters in ({"state": "x"}, {"camera": "9" * 30}, {"like": "²"}, {"name": "\0"}):
        assert lead.get(dataset.get_absolute_url(), filters).status_code == 400


def test_bulk_actions(lead, dataset, annotator, ml):
    waiting, done = add(dataset, "1.jpg", "2.jpg"), add(dataset, "3.jpg", labels=PERSON)
    elsewhere = add(Dataset.objects.create(name="Other"), "other.jpg")
    assert "1 frame assigned to" in act(lead, dataset, f"assign:{annotator.user.pk}", waiting[:1] + done).text
    assert "Only accepted frames can be gold" in act(lead, dataset, "gold:yes", waiting).text
    assert "1 frame made gold" in act(lead, dataset, "gold:yes", done).text
    assert act(ml, dataset, "gold:", done).status_code == 403
    assert "2 frames put in test" in act(ml, dataset, "split:test", query="?state=waiting", matching=2).text
    assert "frames have changed" in act(ml, dataset, "delete", query="?state=waiting", matching=1).text
    assert "Select some frames" in act(ml, dataset, "delete").text
    assert "Choose what to do" in act(lead, dataset, "assign:0", waiting).text
    assert "1 frame deleted" in act(ml, dataset, "delete", waiting[1:] + elsewhere).text
    split = {"frames": [done[0].pk, elsewhere[0].pk], "split": "val"}
    assert ml.post(f"/api/datasets/{dataset.pk}/split/", split, format="json").json() == {"changed": 1}
    assert list(Frame.objects.order_by("pk").values_list("name", "assigned_to", "gold", "split")) == [
        ("1.jpg", annotator.user.pk, False, "test"),
        ("3.jpg", None, True, "val"),
        ("other.jpg", None, False, ""),
    ]


@pytest.mark.parametrize("batch", [500, 2])
def test_deleting_says_what_goes_and_removes_the_files(
    lead, dataset, upload, committed, stored, run_jobs, monkeypatch, batch
):
    monkeypatch.setattr(deleting, "BATCH", batch)
    with committed():
        upload(pictures(*(f"{n}.jpg" for n in range(6))))
        ids = list(dataset.frames.values_list("pk", flat=True))
        reply = lead.post(
            f"/api/datasets/{dataset.pk}/delete-frames/", {"frames": ids[:3]}, format="json"
        ).json()
        run_jobs()
    assert (reply["deleted"], bool(reply["job"]), len(stored())) == (3, batch == 2, 3)

    add(dataset, "labelled.jpg", labels=PERSON)
    store_still(picture(9), False, folder=folder_of(dataset.pk))  # as a killed job leaves it
    url = f"/datasets/{dataset.pk}/delete/"
    page = lead.post(url, {"name": "Evening"}).text
    assert all(text in page for text in ("4 frames, with the image files", "1 person", "not its name"))
    queued = Job.objects.create(name="any", args={"dataset": dataset.pk})
    with committed():
        assert "No datasets yet" in lead.post(url, {"name": "morning"}, follow=True).text
        assert lead.post("/api/datasets/", {"name": "Morning"}).status_code == 201
        run_jobs()
    assert (Dataset.with_hidden.count(), Frame.objects.count(), Revision.objects.count(), stored()) == (
        1,
        0,
        0,
        [],
    )
    assert Job.objects.get(pk=queued.pk).state == "cancelled"


def test_more_frames_and_datasets_take_no_more_queries(ml, dataset, camera, annotator, record):
    def queries():
        pages = ["/datasets/", dataset.get_absolute_url(), f"/datasets/{dataset.pk}/recordings/"]
        with CaptureQueriesContext(connection) as seen:
            assert {ml.get(url).status_code for url in [*pages, f"/api/datasets/{dataset.pk}/frames/"]} == {
                200
            }
        return len(seen)

    add(dataset, "a.jpg", camera=camera, recording=record(count=2), assigned_to=annotator.user)
    few = queries()
    add(dataset, *map(str, range(70)), camera=camera, recording=record(count=2), assigned_to=annotator.user)
    add(Dataset.objects.create(name="Other"), "other.jpg")
    assert queries() == few


@pytest.mark.parametrize(
    "wanted", [{}, {"camera": "1", "state": "waiting"}, *({"mark": m} for m in listing.MARKS)]
)
def test_a_page_is_found_without_reading_the_rows_before_it(dataset, wanted):
    plan = listing.filtered(dataset, wanted).values_list("pk")[600:660].explain()
    assert "COVERING INDEX" in plan or "gold_frames" in plan
