from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from annotation import queue
from annotation.models import Frame
from tests.annotation.labelling import Tab, add_frames, labels, make_dataset


def names(client, count):
    return [Tab.next(client).finish(labels(1)).frame.name for _ in range(count)]


@pytest.mark.django_db(transaction=True)
def test_people_who_ask_at_once_get_different_frames(user_with):
    make_dataset(6)
    users, together = [user_with("annotator") for _ in range(8)], Barrier(8)

    def ask(user):
        together.wait()
        try:
            return queue.next_task(user)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        given = [task.frame_id for task in pool.map(ask, users) if task]
    assert sorted(given) == sorted(Frame.objects.values_list("pk", flat=True))


def test_an_abandoned_claim_expires_and_late_work_is_still_kept(annotator, colleague, time_passes):
    make_dataset(1)
    first = Tab.next(annotator)
    first.save(labels(1))
    time_passes(minutes=14)
    first.post("renew")
    time_passes(minutes=14)
    assert Tab.next(colleague) is None

    time_passes(minutes=2)
    second = Tab.next(colleague)
    assert second.task["labels"] == labels(1)
    second.save(labels(1, 5))
    told = first.save(labels(1, 2)).json()
    assert (told["code"], told["labels"]) == ("taken", labels(1, 2))
    assert [first.post(action).status_code for action in ("renew", "submit")] == [409, 409]
    assert first.get("revisions/2/").status_code == 404
    assert second.get().json()["labels"] == labels(1, 5)
    assert second.get(f"revisions/{told['kept']}/").json()["labels"] == labels(1, 2)


def test_an_expired_claim_that_nobody_took_goes_on(annotator, colleague, time_passes):
    make_dataset(1)
    tab = Tab.next(annotator)
    time_passes(hours=9)
    assert tab.save(labels(1)).status_code == 200
    assert Tab.next(colleague) is None


def test_frames_come_in_the_order_of_their_source(annotator):
    dataset = make_dataset(0)
    add_frames(dataset, ["b/10.png", "B/9.png"], group="b")
    for name, number in [("late.png", 100), ("soon.png", 20)]:
        add_frames(dataset, [name], group="a", source_frame=number)
    assert names(annotator, 4) == ["soon.png", "late.png", "B/9.png", "b/10.png"]
    assert Tab.next(annotator) is None


def test_two_annotators_each_get_a_run_of_neighbours(annotator, colleague, monkeypatch):
    monkeypatch.setattr(queue, "STRETCH", 2)
    make_dataset(12)
    tabs = [Tab.next(annotator), Tab.next(colleague)]
    runs = [[], []]
    while any(tabs):
        for side, tab in enumerate(tabs):
            if tab:
                runs[side].append(int(tab.finish(labels(1)).frame.name[6:-4]))
                tabs[side] = Tab.next(tab.client)
    assert [run[:3] for run in runs] == [[0, 1, 2], [3, 4, 5]]
    assert sorted(runs[0] + runs[1]) == list(range(12))


def test_one_frame_is_held_ahead_for_prefetching(three_frames, annotator):
    first = Tab.next(annotator)
    ahead = Tab.next(annotator, after=first.id)
    assert Tab.next(annotator, after=first.id).id == ahead.id != first.id
    assert Tab.next(annotator, after=ahead.id).id == first.id
    assert (ahead.task["previous"], first.get().json()["next"]) == (first.id, ahead.id)
    first.finish(labels(1))
    assert Tab.next(annotator).task["image"] == ahead.task["image"]


def test_a_skipped_frame_goes_to_others_only(annotator, colleague, lead):
    dataset = make_dataset(1)
    tab = Tab.next(annotator)
    tab.save(labels(1))
    assert tab.post("skip").status_code == 204
    assert Tab.next(annotator) is None
    other = Tab.next(colleague)
    assert other.task["labels"] == labels(1)
    body = {"frames": [tab.frame.pk], "to": annotator.user.username.upper()}
    assert lead.post(f"/api/datasets/{dataset.pk}/assign/", body, format="json").json() == {"changed": 1}
    assert Tab.next(annotator).id == tab.id
    assert other.save(labels(2)).json()["code"] == "taken"


def test_assigned_frames_come_first_and_to_nobody_else(three_frames, annotator, colleague, lead, user_with):
    def assign(to):
        body = {"frames": [three_frames.frames.get(name="frame-2.png").pk], "to": to}
        return lead.post(f"/api/datasets/{three_frames.pk}/assign/", body, format="json")

    assert "annotator or annotation lead role" in assign(user_with("manager").username).text
    assert assign("nobody").status_code == 400
    assign(annotator.user.username)
    assert names(colleague, 1) == ["frame-0.png"]
    tab = Tab.next(annotator)
    assert tab.frame.name == "frame-2.png"
    assert names(colleague, 1) == ["frame-1.png"]
    assert Tab.next(colleague) is None


def test_a_dataset_can_be_chosen_and_a_paused_or_hidden_one_gives_nothing(annotator):
    make_dataset(1, "Paused", paused=True)
    hidden = make_dataset(1, "Hidden", hidden=True)
    make_dataset(1, "First")
    second = make_dataset(1, "Second")
    assert Tab.next(annotator, dataset=second.pk).finish(labels(1)).task["dataset"]["name"] == "Second"
    assert Tab.next(annotator).finish(labels(1)).task["dataset"]["name"] == "First"
    assert Tab.next(annotator) is None
    assert annotator.post("/api/queue/next/", {"dataset": hidden.pk}).status_code == 404
