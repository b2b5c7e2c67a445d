import pytest

from annotation import history
from annotation.usable import labelled_frames
from tests.annotation.labelling import Tab, add_frames, labels, make_dataset, person, training_frames
from vision.errors import BadInput


@pytest.fixture
def submitted(three_frames, annotator):
    return Tab.next(annotator).finish(labels(1, 2))


def test_an_unfinished_frame_cannot_be_submitted(three_frames, annotator):
    tab = Tab.next(annotator)
    assert "nobody here" in tab.post("submit").text
    tab.save(labels(1, person(2, "model")))
    assert "1 person has proposals" in tab.post("submit").text
    tab.save(labels(nobody=True))
    assert tab.post("submit", base=1).status_code == 409
    assert [tab.post("submit", seconds=3).json()["state"] for _ in "12"] == ["submitted"] * 2
    assert (tab.frame.state, tab.frame.author, tab.row.seconds) == ("submitted", annotator.user, 3)


def test_a_lead_fixes_and_accepts(submitted, lead, annotator):
    review = Tab.next(lead, "review")
    assert (review.task["labels"], review.task["queue"]) == (labels(1, 2), "review")
    review.save(labels(1, 2, 3))
    assert review.post("accept").json()["state"] == "accepted"
    assert (review.frame.author, review.frame.people_count) == (annotator.user, 3)
    assert submitted.post("submit").status_code == 200
    assert (submitted.frame.state, Tab.next(lead, "review")) == ("accepted", None)


def test_two_leads_review_different_frames(submitted, annotator, lead, client_as):
    second = Tab.next(annotator).finish(labels(1))
    other_lead = client_as("lead")
    first = Tab.next(lead, "review")
    assert (first.frame, Tab.next(other_lead, "review").frame) == (submitted.frame, second.frame)
    assert Tab.next(lead, "review", after=first.id) is None
    first.post("skip")
    assert Tab.next(lead, "review") is None
    assert Tab.next(other_lead, "review").frame == submitted.frame


def test_a_returned_frame_goes_first_and_only_to_its_author(
    submitted, annotator, colleague, lead, time_passes
):
    Tab.next(annotator)
    review = Tab.next(lead, "review")
    assert "with a comment" in review.post("return").text
    assert "outside the frame" in review.post("return", text="Here", x=900, y=5).text
    for _retry in range(2):
        assert review.post("return", text="<b>Missed</b> one", x=300, y=200).json()["state"] == "returned"
    time_passes(days=2)
    assert Tab.next(colleague).frame != submitted.frame
    assert "&lt;b&gt;Missed&lt;/b&gt; one" in annotator.get("/labelling/").text

    back = Tab.next(annotator)
    [comment] = back.task["comments"]
    assert (back.id, back.task["state"], comment["x"], comment["y"]) == (submitted.id, "returned", 300, 200)
    url = f"/api/tasks/{back.id}/comments/{comment['id']}/"
    changed = annotator.patch(url, {"resolved": True, "text": "Fine"}, format="json").json()
    assert changed == {**comment, "resolved": True}
    back.finish(labels(1, 2, 3))
    assert Tab.next(lead, "review").task["labels"] == labels(1, 2, 3)


def test_a_returned_frame_can_be_given_to_someone_else(submitted, annotator, colleague, lead):
    Tab.next(lead, "review").post("return", text="Look again")
    body = {"frames": [submitted.frame.pk], "to": colleague.user.username}
    lead.post(f"/api/datasets/{submitted.frame.dataset_id}/assign/", body, format="json")
    assert Tab.next(annotator).frame != submitted.frame == Tab.next(colleague).frame


def test_a_returned_import_goes_to_the_queue(annotator, lead):
    frame = make_dataset(1, given=[labels(1)]).frames.get()
    assert Tab.visit(lead, frame).post("return", text="Heads are missing").json()["state"] == "waiting"
    assert Tab.next(annotator).task["comments"][0]["text"] == "Heads are missing"


def test_a_lead_never_accepts_what_they_have_not_seen(submitted, lead, time_passes):
    review = Tab.next(lead, "review")
    submitted.save(labels(1))
    assert review.post("accept").status_code == 409
    assert review.reloaded().post("accept").status_code == 200
    submitted.save(labels(1, 4))
    assert submitted.frame.state == "submitted"
    time_passes(minutes=61)
    assert submitted.save(labels(5)).status_code == submitted.get("image/").status_code == 404


def test_a_lead_who_finishes_a_claimed_frame_takes_it_over(three_frames, annotator, lead):
    tab = Tab.next(annotator)
    visit = Tab.visit(lead, tab.frame)
    visit.save(labels(3))
    visit.post("accept")
    assert tab.save(labels(1)).json()["code"] == "taken"
    assert (tab.frame.state, history.current_labels([tab.frame])) == ("accepted", {tab.frame.pk: labels(3)})


def test_submitted_frames_can_be_accepted_together(submitted, three_frames, lead):
    url = f"/api/datasets/{three_frames.pk}/accept/"
    body = {"frames": list(three_frames.frames.values_list("pk", flat=True))}
    assert lead.post(url, body, format="json").json() == {"changed": 1}
    assert "none of these is" in lead.post(url, body, format="json").text


def test_a_frame_confirmed_empty_is_a_negative_example_and_an_untouched_one_is_left_out(annotator, lead):
    dataset = make_dataset(6)
    Tab.next(annotator).finish(labels(nobody=True))
    Tab.next(annotator).finish(labels(1, 2))
    returned = Tab.next(annotator).finish(labels(1))
    begun = Tab.next(annotator)
    begun.save(labels(1))
    Tab.visit(lead, returned.frame).post("return", text="Wrong")
    for name in ("frame-0.png", "frame-4.png"):
        history.propose(dataset.frames.get(name=name), labels(1, 2, 3), "starter")

    def people(**asked):
        return {frame.name: len(people) for frame, people in training_frames(dataset, **asked)}

    assert people() == {"frame-0.png": 0, "frame-1.png": 2}
    assert people(with_model=True) == {"frame-0.png": 0, "frame-1.png": 2, "frame-4.png": 3}


def test_a_model_labelled_import_counts_for_nothing(lead):
    dataset = make_dataset(1, given=[labels(1, 2)], model="other detector")
    add_frames(dataset, ["mixed.png"], [labels(1, person(2, "model"))])
    assert list(labelled_frames(dataset)) == []
    progress = lead.get(f"/api/datasets/{dataset.pk}/progress/").json()
    assert (progress["waiting"], progress["people"], progress["boxes"]) == (2, 0, 0)
    assert next(labelled_frames(dataset, with_model=True))[1] == labels(1, 2, origin="model")


@pytest.mark.parametrize(
    ("names", "given", "cause"),
    [
        (["new.png", "FRAME-1.png"], None, "two frames named “FRAME-1.png”"),
        (["é.png", "e\u0301.png"], None, "two frames named"),
        (["a.png", "b.png"], [labels(1), {"people": [{"point": [900, 1]}]}], "b.png: Person 1"),
    ],
)
def test_frames_are_added_all_or_not_at_all(three_frames, names, given, cause):
    with pytest.raises(BadInput, match=cause):
        add_frames(three_frames, names, given)
    assert three_frames.frames.count() == 3
