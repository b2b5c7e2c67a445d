import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.progress import frames_by_day
from tests.annotation.labelling import Tab, add_frames, labels, make_dataset


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("/", "There is nothing to label"),
        ("/labelling/", "There is nothing to label"),
        ("/labelling/review/", "Nothing to review"),
        ("/labelling/progress/", "No datasets yet"),
    ],
)
def test_empty_pages_say_what_to_do(lead, url, advice):
    assert advice in lead.get(url).text


def test_starting_opens_the_editor(three_frames, annotator, lead):
    assert "Start labelling" in annotator.get("/").text
    assert annotator.post("/labelling/next/", {"dataset": ""}).url == Tab.next(annotator).task["url"]
    assert "No frame is waiting" in lead.post("/labelling/review/next/", follow=True).text
    Tab.next(annotator).finish(labels(1))
    assert lead.post("/labelling/review/next/").url == Tab.next(lead, "review").task["url"]
    for odd in ("x", "9" * 30, "\0"):
        assert lead.get("/labelling/review/", {"dataset": odd}).status_code == 404


def test_the_dashboard_gives_progress_and_time(three_frames, annotator, lead, time_passes):
    Tab.next(annotator).finish(labels(1, 2, 3), seconds=50)
    time_passes(days=2)
    Tab.next(annotator).finish(labels(1), seconds=10)
    review = Tab.next(lead, "review")
    review.post("accept", seconds=99)
    figures = lead.get(f"/api/datasets/{three_frames.pk}/progress/").json()
    [work] = figures.pop("annotators")
    states = {"frames": 3, "waiting": 1, "submitted": 1, "returned": 0, "accepted": 1}
    assert figures == {**states, "people": 4, "boxes": 4, "small": 0}
    assert (work["frames"], work["seconds_a_frame"], work["seconds_a_person"]) == (2, 30, 15)
    assert [count for _, count in frames_by_day(three_frames)][-4:] == [0, 1, 0, 1]
    assert "About 1 min of labelling left" in lead.get(f"/labelling/progress/{three_frames.pk}/").text


def test_a_lead_assigns_the_next_frames(three_frames, annotator, lead):
    def assign():
        form = {"to": annotator.user.pk, "frames": 2}
        return lead.post(f"/labelling/progress/{three_frames.pk}/", form, follow=True).text

    assert "2 frames assigned" in assign()
    assert three_frames.frames.get(assigned_to=None).name == "frame-2.png"
    assert "1 frame assigned" in assign()
    assert "given to someone already" in assign()


def test_query_counts_do_not_grow(client_as, annotator, lead):
    dataset = make_dataset(0, double_percent=100)
    urls = [
        "/",
        "/labelling/",
        "/labelling/review/",
        "/labelling/progress/",
        f"/labelling/progress/{dataset.pk}/",
    ]

    def counts(batch):
        make_dataset(0, f"Another {batch}")
        add_frames(dataset, [f"{batch}-{number}.png" for number in range(8)])
        returned = Tab.visit(lead, dataset.frames.get(name=f"{batch}-7.png")).finish(labels(1))
        returned.post("return", text="Again")
        for number in range(3):
            Tab.next(client_as("annotator")).finish(labels(number))
        found = []
        for url in urls:
            with CaptureQueriesContext(connection) as queries:
                assert lead.get(url).status_code == 200
            found.append(len(queries))
        return found

    assert counts(1) == counts(2)
