import random

import pytest

from annotation import history
from annotation.models import Revision
from annotation.usable import labelled_frames
from tests.annotation.labelling import Tab, import_labels, labels, make_dataset, person

SMALL = person(7, "imported", head=[5, 5, 25, 25])


@pytest.fixture
def tab(three_frames, annotator):
    return Tab.next(annotator)


def test_a_save_is_there_on_return(tab, annotator):
    assert tab.save(labels(1, 2, 3), seconds=4.5).json() == {"revision": 1, "state": "open"}
    again = Tab.next(annotator)
    assert (again.id, again.task["labels"]) == (tab.id, labels(1, 2, 3))
    assert (tab.frame.people_count, tab.frame.box_count, tab.row.seconds) == (3, 3, 4.5)


def test_the_second_of_two_tabs_is_told_of_the_conflict_and_keeps_its_work(tab):
    other = tab.reloaded()
    tab.save(labels(1))
    reply = other.save(labels(2), save_id="b")
    told = reply.json()
    assert (reply.status_code, told["code"], told["revision"]) == (409, "conflict", 1)
    assert told["labels"] == tab.get().json()["labels"] == labels(1)
    assert tab.get(f"revisions/{told['kept']}/").json()["labels"] == labels(2)
    assert other.save(labels(2), save_id="b").json() == told
    assert tab.save(labels(1, 3)).status_code == 200

    assert other.save(labels(2), save_id="b", base=tab.base).status_code == 200
    kept = [tab.get(f"revisions/{number}/").json()["labels"] for number in (1, 2, 3, 4)]
    assert kept == [labels(1), labels(2), labels(1, 3), labels(2)]


def test_a_retry_after_a_lost_reply_is_no_conflict_and_counts_once(tab):
    first = tab.save(labels(1), save_id="a", seconds=5).json()
    assert tab.save(labels(1), save_id="a", seconds=5, base=0).json() == first
    assert tab.save(labels(1), base=0).json() == first
    tab.reloaded().save(labels(1, 2))
    assert tab.save(labels(1), save_id="a", seconds=5, base=0).json() == first
    assert (tab.get().json()["labels"], tab.row.seconds, Revision.objects.count()) == (labels(1, 2), 5, 2)


def test_a_save_id_used_again_for_other_labels_does_not_swallow_them(tab):
    tab.save(labels(1), save_id="a")
    tab.save(labels(2), save_id="a")
    assert tab.get().json()["labels"] == labels(2)


def test_every_revision_reads_back_and_old_ones_are_small(three_frames):
    rng, frame = random.Random(0), three_frames.frames.first()
    people = [person(n, point=[rng.uniform(0, 700), rng.uniform(0, 570)]) for n in range(200)]
    saved = []
    for step in range(2 * history.WHOLE_EVERY + 5):
        people[rng.randrange(len(people))] = person(1000 + step)
        if step % 7 == 0:
            people.insert(rng.randrange(len(people)), people.pop())
        saved.append(labels(*people))
        history.write(frame, saved[-1], "conflict" if step % 10 == 9 else "saved", None)
    assert [history.read(frame, number + 1) for number in range(len(saved))] == saved
    sizes = sorted(len(data) for data in Revision.objects.values_list("data", flat=True))
    assert sizes[len(sizes) // 2] < sizes[-1] / 8


def test_restoring_adds_a_revision(tab):
    tab.save(labels(1))
    tab.save(labels(2))
    assert tab.post("revisions/1/restore", base=1).status_code == 409
    restored = tab.post("revisions/1/restore").json()
    assert (restored["revision"], restored["labels"]) == (3, labels(1))
    assert tab.post("revisions/1/restore").json() == restored
    assert [row["kind"] for row in tab.get("revisions/").json()["results"]] == ["restored", "saved", "saved"]
    assert tab.post("revisions/9/restore").status_code == tab.get(f"revisions/{10**30}/").status_code == 404


@pytest.mark.parametrize(("limit", "side", "status"), [(30, 29, 400), (30, 30, 200), (12, 12, 200)])
def test_the_size_rule_is_the_datasets(db, annotator, limit, side, status):
    make_dataset(min_box_px=limit)
    reply = Tab.next(annotator).save(labels(person(1, head=[10, 10, 10 + side, 20])))
    assert reply.status_code == status
    assert ("29 px on its longer side, under this dataset's limit of 30 px" in reply.text) == (status == 400)


def test_an_imported_small_box_is_marked_and_blocks_no_save(lead):
    dataset = make_dataset(1, given=[labels(SMALL)])
    tab = Tab.visit(lead, dataset.frames.get())
    assert tab.frame.small_count == 1
    for step in (labels(SMALL, 1), labels(1), labels(SMALL, 1)):  # the last is an undo
        assert tab.save(step).status_code == 200
    assert tab.get().json()["labels"] == labels(SMALL, 1)
    dataset.min_box_px = 20
    history.recount(dataset)
    assert tab.frame.small_count == 0


def test_only_an_import_makes_a_box_imported(tab):
    assert tab.save(labels(SMALL)).status_code == 400
    tab.save(labels(1, origin="imported"))
    assert tab.get().json()["labels"] == labels(1, origin="drawn")


def test_late_proposals_neither_overwrite_nor_conflict(tab):
    history.propose(tab.frame, labels(8), "starter")
    assert tab.get().json()["labels"] == labels(8, origin="model")
    assert tab.save(labels(1)).status_code == 200
    history.propose(tab.frame, labels(8, 9), "starter")
    assert tab.save(labels(1, 2)).status_code == 200
    shown = tab.get().json()
    assert (shown["labels"], shown["proposals"]) == (labels(1, 2), labels(8, 9, origin="model"))
    assert (tab.frame.people_count, tab.frame.proposed_count) == (2, 0)


def test_an_import_over_work_in_progress_loses_neither(tab, lead):
    tab.save(labels(1))
    import_labels(tab.frame, labels(5, origin="imported"), lead.user)
    assert tab.save(labels(1, 2)).json()["kept"] == 3
    assert [found for _, found in labelled_frames(tab.frame.dataset)] == [labels(5, origin="imported")]
    assert [history.read(tab.frame, number) for number in (1, 3)] == [labels(1), labels(1, 2)]


@pytest.mark.parametrize(
    "body",
    [
        '{"base": 0, "labels": {"people": [{"body": [0, 0, NaN, 50]}]}}',
        '{"base": 0, "labels": {"people": [{"body": [0, 0, 1e999, 50]}]}}',
        '{"base": 0, "labels": {"\\ud800": 1}}',
        '{"base": 0, "labels": null}',
        '{"base": 0, "labels": {}, "seconds": 1e999}',
        '{"base": 0, "labels": {}, "seconds": "nan"}',
        '{"base": 1e30, "labels": {}}',
        '{"labels": {}}',
        "[]",
    ],
)
def test_a_bad_request_stores_nothing(tab, body):
    reply = tab.client.put(f"/api/tasks/{tab.id}/labels/", body, content_type="application/json")
    assert (reply.status_code, Revision.objects.count()) == (400, 0)
