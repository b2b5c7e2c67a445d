import re

import pytest

from annotation import history, workflow
from annotation.models import Dataset, Task
from tests.annotation.labelling import Tab, add_frames, import_labels, labels, make_dataset

ANSWER = labels(1, 2, 3, 4)


@pytest.fixture
def gold(lead):
    """A gold frame, in a dataset that always gives one where it can."""
    dataset = make_dataset(gold_percent=100)
    [frame] = add_frames(dataset, ["frame-1b.png"], [ANSWER])
    tab = Tab.visit(lead, frame)
    tab.post("comments", text="Four people here")
    assert tab.post("gold", gold=True).status_code == 200
    return tab.frame


def scores(lead):
    rows = lead.get(f"/api/datasets/{Dataset.objects.get().pk}/progress/").json()["annotators"]
    return {row["name"]: row["agreement"] and round(row["agreement"], 2) for row in rows}


def all_that_is_seen(tab):
    """Every reply in the course of a task, without the ids and times that differ between any two."""
    stale = tab.reloaded()
    replies = [
        tab.get(),
        tab.get("revisions/"),
        tab.get("revisions/1/"),
        tab.get("comments/"),
        tab.post("revisions/1/restore"),
        tab.post("submit"),
        tab.save(labels(1)),
        stale.save(labels(2)),
        tab.post("renew"),
        tab.post("comments", text="Is this a poster?"),
        tab.post("submit"),
        tab.save(labels(1, 2)),
        tab.get("revisions/"),
        tab.get(),
        tab.client.get(tab.task["url"]),
    ]
    varying = r'[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[\d:.]+Z|"id":\d+,"author"'
    varying += r'|\b[A-Za-z0-9]{64}\b|annotator-\d|"owner": \d+'
    image = tab.get("image/")
    return [(reply.status_code, re.sub(varying, "", reply.text)) for reply in replies], dict(image.headers)


@pytest.mark.parametrize("proposed_on", [[], ["gold"], ["gold", "others"]])
def test_nothing_tells_a_gold_frame_from_another(gold, annotator, colleague, proposed_on):
    for frame in gold.dataset.frames.all():
        if ("gold" if frame.gold else "others") in proposed_on:
            history.propose(frame, labels(9), "starter")
    hidden = Tab.next(annotator)
    Dataset.objects.update(gold_percent=0)
    ordinary = Tab.next(colleague)
    assert (hidden.row.kind, ordinary.row.kind) == ("gold", "label")
    assert all_that_is_seen(hidden) == all_that_is_seen(ordinary)
    gold.refresh_from_db()
    assert (gold.state, gold.revision, history.current_labels([gold])) == ("accepted", 1, {gold.pk: ANSWER})


def test_a_gold_frame_that_alone_lacks_proposals_is_held_back(gold, annotator, lead):
    for frame in gold.dataset.frames.filter(gold=False):
        history.propose(frame, labels(9), "starter")
    assert Tab.next(annotator).row.kind == "label"
    assert "1 gold frame is held back" in lead.get(f"/labelling/progress/{gold.dataset_id}/").text
    assert gold in gold.dataset.frames.wanting_proposals()


def test_gold_is_given_once_and_scored_against_the_answer_as_it_now_is(gold, annotator, lead):
    tab = Tab.next(annotator).finish(labels(1, 2))
    assert scores(lead) == {str(annotator.user): 0.67}
    assert f"pairs/{tab.id}/" in lead.get(f"/labelling/progress/{gold.dataset_id}/").text
    assert lead.get(f"/labelling/progress/pairs/{tab.id}/").text.count("M70.0 10.0H120.0") == 2
    assert Tab.next(annotator).row.kind == Tab.next(lead).row.kind == "label"
    Tab.visit(lead, gold).save(labels(1, 2))
    assert scores(lead) == {str(annotator.user): 1}
    import_labels(gold, labels(1), lead.user)
    assert scores(lead) == {str(annotator.user): 0.67}


def test_the_author_of_a_gold_frame_can_no_longer_read_or_change_it(annotator, lead):
    make_dataset(gold_percent=100)
    tab = Tab.next(annotator).finish(ANSWER)
    review = Tab.next(lead, "review")
    assert "Only accepted frames" in review.post("gold", gold=True).text
    review.post("accept")
    review.post("gold", gold=True)
    assert tab.get().status_code == tab.save(labels(1)).status_code == 404
    assert Tab.next(annotator).frame != tab.frame
    assert "cannot be returned" in review.post("return", text="No").text


def test_double_labelling_is_blind_and_scores_both_as_they_submitted(annotator, colleague, lead, client_as):
    make_dataset(1, double_percent=100)
    first = Tab.next(annotator).finish(labels(1, 2, 3))
    assert Tab.next(annotator) is None
    review = Tab.next(lead, "review")
    review.post("comments", text="Three people")
    review.save(labels(1))

    second = Tab.next(colleague)
    assert (second.frame, second.task["labels"], second.task["comments"]) == (first.frame, labels(), [])
    assert Tab.next(client_as("annotator")) is None
    second.finish(labels(1, 2))
    assert scores(lead) == {str(annotator.user): 0.8, str(colleague.user): 0.8}
    assert (first.frame.author, review.get().json()["labels"]) == (annotator.user, labels(1))


def test_a_second_labelling_that_is_skipped_goes_to_a_third(annotator, colleague, client_as):
    make_dataset(1, double_percent=100)
    Tab.next(annotator).finish(labels(1))
    Tab.next(colleague).post("skip")
    assert Tab.next(colleague) is None
    assert Tab.next(client_as("annotator")).row.kind == Task.Kind.SECOND


def test_the_shares_are_percentages():
    assert not any(workflow.by_chance(0) for _ in range(1000))
    assert 2 < sum(workflow.by_chance(5) for _ in range(10_000)) / 100 < 8
