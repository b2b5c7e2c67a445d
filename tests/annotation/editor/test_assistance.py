import cv2
import numpy as np
import pytest

from annotation import history
from annotation.creating import create_frames
from annotation.datasets.images import store_still
from annotation.models import Dataset, Detections, Frame, Proposal
from footage.cameras import camera_named
from footage.ingest import add_recording
from inference import prelabelling
from tests.annotation.labelling import Tab, add_frames, import_labels, labels
from vision.boxes import BODY, iou
from vision.labels import to_people
from vision.simulation.crowd import random_frame
from vision.simulation.demo import demo_truth
from vision.video import write_video

START_S, RATE = 3, 10
TIMES_S = (0, 1.5, 1.6)


@pytest.fixture(scope="module")
def crowd():
    return demo_truth(short=True).crowd


def still(bgr, name, **fields):
    return Frame(name=name, **store_still(cv2.imencode(".jpg", bgr)[1].tobytes(), False).fields, **fields)


@pytest.fixture
def hall(db, crowd):
    dataset = Dataset.objects.create(name="Hall", gold_percent=0, double_percent=0)
    create_frames(
        dataset, [still(crowd.render(START_S + t), f"{n}.jpg", source_s=t) for n, t in enumerate(TIMES_S)]
    )
    return dataset


def bodies_at(crowd, t):
    return crowd.truth(START_S + t)[1].parts_xyxy[:, BODY]


def share_found(proposals, true_xyxy):
    proposed = to_people(proposals, 0, with_model=True).parts_xyxy[:, BODY]
    return (np.nan_to_num(iou(proposed, true_xyxy)).max(axis=0) > 0.5).mean()


def test_a_dataset_is_prelabelled_with_proposals_that_are_not_labels(hall, crowd, lead, annotator, run_jobs):
    reply = lead.post(f"/datasets/{hall.pk}/prelabel/")
    (job,) = run_jobs()
    assert (reply.url, job.state) == (job.get_absolute_url(), "done")
    proposals = Tab.next(annotator).task["labels"]
    assert share_found(proposals, bodies_at(crowd, 0)) > 0.7
    assert {origin for one in proposals["people"] for origin in one["origins"].values()} == {"model"}
    assert not any(one["head"] for one in proposals["people"])  # No head in this hall reaches 30 px.
    assert (hall.frames.labelled().count(), hall.frames.labelled(with_model=True).count()) == (0, 3)


def test_prelabelling_spares_others_work_and_names_a_damaged_frame(
    hall, lead, annotator, run_jobs, monkeypatch
):
    monkeypatch.setattr(prelabelling, "BATCH", 1)
    tab = Tab.next(annotator)
    tab.save(labels(1))
    history.propose(hall.frames.get(name="1.jpg"), labels(2), "another tool")
    (lost,) = add_frames(hall, ["0-lost.png"])
    lost.image.storage.delete(lost.image.name)
    assert lead.post(f"/api/datasets/{hall.pk}/prelabel/").status_code == 202
    (job,) = run_jobs()
    assert tab.reloaded().task["labels"] == labels(1)
    sources = dict(Proposal.objects.values_list("frame__name", "source"))
    assert (sources.keys(), sources["1.jpg"]) == ({"1.jpg", "2.jpg"}, "another tool")
    assert "Skipped 0-lost.png" in job.log.first().text
    assert job.checkpoint["frames"] == 1


def test_one_job_looks_at_a_frame_and_those_after_it_and_again_for_a_new_model(hall, annotator, run_jobs):
    tab = Tab.next(annotator)
    assert tab.post("detections").json() == tab.post("detections").json()
    (job,) = run_jobs()
    assert (job.queue, Detections.objects.count(), Proposal.objects.count()) == ("quick", 3, 0)
    reply = tab.post("detections").json()
    assert reply["job"] is None
    assert len(reply["detections"]["boxes"]["body"]) >= len(reply["detections"]["labels"]["people"]) / 2 > 2

    Detections.objects.update(version="older")
    assert tab.get("detections/").json()["detections"] is None
    tab.post("detections")
    run_jobs()
    assert tab.get("detections/").json() == reply


def test_walkers_are_followed_through_the_recording_between_two_frames(hall, crowd, annotator, tmp_path):
    before, after = crowd.truth(START_S)[0], crowd.truth(START_S + 1.5)[0]
    staying = bodies_at(crowd, 1.5)[np.isin(after, before)]
    Tab.next(annotator).finish(labels(*({"body": box} for box in bodies_at(crowd, 0).tolist())))
    tab = Tab.next(annotator)
    without_video = share_found(tab.get("carried/").json()["labels"], staying)

    write_video(tmp_path / "hall.mp4", (crowd.render(START_S + n / RATE) for n in range(17)), RATE)
    hall.frames.update(recording=add_recording(tmp_path / "hall.mp4", camera_named("Hall"), announce=False))
    assert without_video < share_found(tab.get("carried/").json()["labels"], staying) >= 0.8
    assert tab.reloaded().task["revision"] == 0


def test_carrying_says_why_it_cannot_and_gives_an_annotator_only_their_own_work(hall, annotator, lead):
    def refusal(tab):
        reply = tab.get("carried/")
        assert reply.status_code == 400
        return reply.json()["detail"]

    first, second, third = hall.frames.order_by("place")
    import_labels(first, labels(1), None)
    assert len(Tab.visit(lead, second).get("carried/").json()["labels"]["people"]) == 1
    tab = Tab.next(annotator)
    assert "no previous frame" in refusal(tab)
    following = Tab.next(annotator, after=tab.id)
    assert "has no labels" in refusal(following)
    tab.save(labels(1))
    Frame.objects.filter(pk=third.pk).update(image=still(random_frame(1)[0][::-1], "other.jpg").image)
    assert "another view" in refusal(following)


def test_carrying_looks_past_a_frame_from_elsewhere(hall, annotator):
    hall.frames.filter(name="1.jpg").update(image=still(random_frame(1)[0][::-1], "other.jpg").image)
    Tab.next(annotator).finish(labels(1, 2))
    Tab.next(annotator).finish(labels(3))
    assert len(Tab.next(annotator).get("carried/").json()["labels"]["people"]) == 2
