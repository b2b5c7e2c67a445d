from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest

from annotation.datasets import choosing, cutting
from annotation.models import Dataset, Frame
from footage.cameras import save_camera
from footage.deleting import delete
from footage.ingest import add_recording
from footage.recordings import set_rate, set_start
from jobs.claims import retry
from jobs.models import Job
from tests.vision.video.clips import comb_strength, combed, make_clip, number_in, numbered
from vision.errors import BadInput
from vision.images import read_image

NAME, START = "gate 2026-01-05 08-00-00.mp4", datetime(2026, 1, 5, 8, tzinfo=UTC)


def shown(frame):
    return number_in(read_image(frame.image.path))


def fail_once(monkeypatch, module, name, on_call):
    real, calls = getattr(module, name), []

    def failing(*given):
        calls.append(given)
        if len(calls) == on_call:
            raise BadInput("The disk broke.")
        return real(*given)

    monkeypatch.setattr(module, name, failing)
    return calls


def test_frames_remember_where_and_when_they_come_from(sample, record, camera):
    recording = record(NAME)
    frames = sample(recording, every_s=0.2, split="test")
    assert [frame.source_frame for frame in frames] == list(map(shown, frames)) == list(range(0, 50, 5))
    third = frames[2]
    assert (third.camera, third.recording, third.recording_name, third.split) == (
        camera,
        recording,
        NAME,
        "test",
    )
    assert (third.source_frame, third.source_s, third.taken_at) == (10, 0.4, START + timedelta(seconds=0.4))
    assert third.size == (704, 469) == read_image(third.image.path).shape[1::-1]


def test_at_a_varying_rate_frame_25_is_at_one_second(sample, record, dataset, ml):
    Dataset.objects.update(keep_size=True)
    times = [n * 0.04 for n in range(25)] + [1 + n * 0.2 for n in range(25)]
    frames = sample(record(NAME, times=times), every_s=0.04)
    assert [(frame.source_frame, shown(frame)) for frame in frames] == [(n, n) for n in range(50)]
    listed = ml.get(f"/api/datasets/{dataset.pk}/frames/").json()["results"][25]
    assert (listed["source_s"], listed["taken_at"], listed["width"]) == (1.0, "2026-01-05T08:00:01Z", 96)


def test_4cif_keeps_its_stored_pixels_so_704_is_its_right_edge(sample, record):
    def wide_pixels(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(12, 11)

    def edge(_, size):
        image = numbered(0, size) * 0
        image[:, -8:] = 255
        return image

    recording = record(count=3, size=(704, 576), prepare=wide_pixels, picture=edge)
    [frame] = sample(recording, every_s=5)
    assert (round(recording.width * recording.pixel_ratio), frame.size) == (768, (704, 576))
    assert (read_image(frame.image.path)[100, :, 0] > 128).nonzero()[0].tolist() == list(range(696, 704))


def test_frames_are_deinterlaced_as_the_camera_says(sample, record, camera):
    Dataset.objects.update(keep_size=True)
    recording = record(count=10, picture=combed)
    sample(recording, every_s=5)
    camera.deinterlace = True
    save_camera(camera, None)
    before, after = (read_image(frame.image.path)[..., 0] for frame in sample(recording, every_s=0.2))
    assert comb_strength(after) < comb_strength(before) / 10


def test_nothing_is_added_twice_even_after_the_recording_is_deleted_and_sent_again(
    sample, record, camera, tmp_path, dataset, committed, stored
):
    recording = record(NAME)
    first = sample(recording, every_s=1)
    assert sample(recording, recording, every_s=1) == first
    with committed():
        delete(recording, None)
    kept = dataset.frames.get(source_frame=25)
    assert (kept.recording, kept.recording_name, kept.camera, shown(kept)) == (None, NAME, camera, 25)
    assert len(sample(add_recording(tmp_path / NAME, camera, announce=False), every_s=0.5)) == 4
    assert len([name for name in stored() if name.endswith(".jpg")]) == 4


def test_times_follow_each_correction_of_the_recording(sample, record, camera, dataset):
    def second():
        return dataset.frames.values_list("source_s", "taken_at").get(source_frame=25)

    recording = record("gate.h264")
    sample(recording, every_s=1)
    assert second() == (1, None)
    set_start(recording, START, None)
    assert second() == (1, START + timedelta(seconds=1))
    set_rate(recording, 5, None)
    assert second() == (5, START + timedelta(seconds=5))
    set_start(recording, None, None)
    assert second() == (5, None)

    dataset.frames.all().delete()
    sample(record(NAME), every_s=1)
    camera.clock_correction_s = 90
    save_camera(camera, None)
    assert second() == (1, START + timedelta(seconds=91))


def test_a_job_that_broke_goes_on_where_it_stopped(ml, record, dataset, run_jobs, monkeypatch, stored):
    Dataset.objects.update(keep_size=True)
    calls = fail_once(monkeypatch, cutting, "create_frames", on_call=2)
    given = {"recordings": [record().pk], "every_s": 0.04}
    ml.post(f"/api/datasets/{dataset.pk}/sample/", given, format="json")
    [job] = run_jobs()
    assert (job.state, dataset.frames.count()) == ("failed", 25)
    assert "The disk broke." in ml.get(dataset.get_absolute_url()).text
    retry(job, "")
    run_jobs()
    assert sorted(dataset.frames.values_list("source_frame", flat=True)) == list(range(50))
    assert (len(calls), len([name for name in stored() if name.endswith(".jpg")])) == (3, 50)


def test_the_most_useful_are_one_of_each_view_that_the_dataset_lacks(
    sample, ml, camera, dataset, tmp_path, run_jobs, monkeypatch
):
    views = [0] * 15 + [7] * 3 + [100] * 3 + [200] * 3
    clip = make_clip(tmp_path / "views.mp4", len(views), picture=lambda n, size: numbered(views[n], size))
    recording = add_recording(clip, camera, announce=False)
    sample(recording, every_s=60)
    looks = fail_once(monkeypatch, choosing, "_judged", on_call=0)
    fail_once(monkeypatch, choosing, "cells_of", on_call=1)
    ml.post(
        f"/api/datasets/{dataset.pk}/sample/", {"recordings": [recording.pk], "most_useful": 5}, format="json"
    )
    retry(run_jobs()[0], "")
    [job] = run_jobs()
    assert sorted(map(shown, dataset.frames.all())) == [0, 7, 100, 200]
    assert [after for *_, after in looks] == [-1, 23]
    assert job.log.filter(text__startswith="Picked 3 of 24").exists()


def test_a_manager_sends_the_frame_on_screen_and_sees_only_names(client_as, record, dataset, run_jobs):
    manager, recording = client_as("manager"), record()
    assert manager.get("/api/moments/").json() == [{"id": dataset.pk, "name": "Morning"}]
    for more in ({"t": 0.43}, {"t": 0.40}, {"t": 2.0, "dataset": dataset.pk}):
        assert manager.post("/api/moments/", {"recording": recording.pk, **more}).status_code == 202
    run_jobs()
    frames = Frame.objects.order_by("pk")
    assert [(frame.dataset.name, shown(frame)) for frame in frames] == [
        ("Sent from review", 10),
        ("Morning", 49),
    ]
    for t in ("2.5", "-1", "nan", "soon"):
        assert manager.post("/api/moments/", {"recording": recording.pk, "t": t}).status_code == 400


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"every_s": 0},
        {"every_s": "inf"},
        {"every_s": 1, "most_useful": 3},
        {"most_useful": 10**6},
        {"every_s": 1, "recordings": []},
        {"every_s": 1, "recordings": [10**30]},
        {"every_s": 0.001},
    ],
)
def test_senseless_requests_are_refused_at_once(ml, record, dataset, given):
    recording = record(count=2)
    type(recording).objects.update(duration_s=86_000, frame_count=2_000_000)
    reply = ml.post(
        f"/api/datasets/{dataset.pk}/sample/", {"recordings": [recording.pk], **given}, format="json"
    )
    assert (reply.status_code, Job.objects.count()) == (400, 0)
