import io

import numpy as np
import pytest
from PIL import Image

from footage.ingest import add_recording
from jobs.models import Job
from tests.vision.video.clips import comb_strength, combed, make_clip, number_in, seen, steady, wipe
from vision.video import Video


def state(client, recording):
    return client.get(f"/api/recordings/{recording.pk}/playback/").json()


def played(client, recording, folder):
    path = folder / "played.mp4"
    path.write_bytes(client.get(state(client, recording)["url"]).getvalue())
    return Video(path)


def picture(client, url):
    return np.asarray(Image.open(io.BytesIO(client.get(url).getvalue())).convert("L"))


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("bytes=100-199", 206, slice(100, 200)),
        ("bytes=-50", 206, slice(-50, None)),
        ("bytes=100-", 206, slice(100, None)),
        ("bytes=0-999999999", 206, slice(None)),
        ("bytes=-999999999", 206, slice(None)),
        ("bytes=999999999-", 416, slice(0)),
        ("bytes=-0", 416, slice(0)),
        ("bytes=9-1", 200, slice(None)),
        ("bytes=0-1,5-6", 200, slice(None)),
        ("bytes=-", 200, slice(None)),
    ],
)
def test_ranges(record, manager, client, asked, status, part):
    recording = record()
    url, data = f"/api/recordings/{recording.pk}/video/", recording.original.read()
    reply = manager.get(url, headers={"Range": asked, "Accept": "video/mp4"})
    assert (reply.status_code, reply.getvalue()) == (status, data[part])
    start, end, _ = part.indices(len(data))
    ranges = {206: f"bytes {start}-{end - 1}/{len(data)}", 416: f"bytes */{len(data)}"}
    assert (reply.get("Content-Range"), int(reply["Content-Length"])) == (ranges.get(status), end - start)
    assert client.get(url, headers={"Range": asked}).status_code == 401


def test_a_range_of_another_file_gets_the_whole(record, manager):
    url = f"/api/recordings/{record().pk}/video/"
    etag = manager.get(url)["ETag"]
    assert manager.get(url, headers={"Range": "bytes=0-9", "If-Range": '"older"'}).status_code == 200
    assert manager.get(url, headers={"Range": "bytes=0-9", "If-Range": etag}).status_code == 206
    assert manager.get(url, headers={"If-None-Match": etag}).status_code == 304


def test_the_original_downloads_under_its_name(record, manager):
    recording = record('Tor "Süd"; 1.mkv')
    reply = manager.get(f"/api/recordings/{recording.pk}/original/")
    assert reply["Content-Disposition"] == "attachment; filename*=utf-8''Tor%20%22S%C3%BCd%22%3B%201.mkv"
    assert reply.getvalue() == recording.original.read()


def test_a_playable_original_needs_no_wait_and_no_copy(record, manager, run_jobs, stored):
    recording = record()
    before = state(manager, recording)
    run_jobs()
    assert (before["ready"], before["final"]) == (True, False)
    assert state(manager, recording) == {"url": before["url"], "ready": True, "final": True, "job": None}
    assert stored() == ["original.mp4"]


def test_h265_gets_a_copy_and_the_page_says_so_meanwhile(record, manager, run_jobs, tmp_path):
    recording = record(codec="libx265")
    assert "copy for the browser is being made" in manager.get(recording.get_absolute_url()).text
    assert manager.get(f"/api/recordings/{recording.pk}/video/").status_code == 409
    assert (state(manager, recording)["url"], Job.objects.count()) == (None, 1)
    run_jobs()
    copy = played(manager, recording, tmp_path)
    assert (copy.codec, seen(copy)) == ("h264", steady(range(50)))


def test_a_damaged_original_is_replaced_at_another_address(camera, manager, run_jobs, tmp_path):
    recording = add_recording(wipe(make_clip(tmp_path / "clip.mp4"), 14, 23), camera, announce=False)
    first_url = state(manager, recording)["url"]
    run_jobs()
    assert state(manager, recording)["url"] != first_url
    assert manager.get(first_url).getvalue() == recording.original.read()
    assert seen(played(manager, recording, tmp_path)) == seen(recording.open())


def test_a_new_rate_retimes_analysis_and_playback(record, manager, run_jobs, tmp_path, sent):
    raw, timed = record("clip.h264"), record()
    state(manager, raw)
    run_jobs()
    assert manager.post(raw.get_absolute_url(), {"rate": 10}).status_code == 302
    assert (state(manager, raw)["ready"], sent) == (False, ["decoding_changed"])
    run_jobs()
    raw.refresh_from_db()
    assert raw.duration_s == 5
    assert seen(raw.open()) == seen(played(manager, raw, tmp_path)) == steady(range(50), 10)
    for recording, rate in ((timed, 10), (raw, 0), (raw, "nan")):
        assert (
            manager.patch(f"/api/recordings/{recording.pk}/", {"rate": rate}, format="json").status_code
            == 400
        )


def test_the_cameras_setting_deinterlaces_analysis_stills_and_playback(
    record, camera, manager, run_jobs, tmp_path
):
    recording = record(picture=combed, count=3)
    assert comb_strength(picture(manager, recording.picture_url)) > 5
    manager.patch(f"/api/cameras/{camera.pk}/", {"deinterlace": True}, format="json")
    state(manager, recording)
    run_jobs()
    recording.camera.refresh_from_db()
    greys = [
        next(video.frames()).grey() for video in (recording.open(), played(manager, recording, tmp_path))
    ]
    assert max(map(comb_strength, [*greys, picture(manager, recording.picture_url)])) < 5


def test_pictures_have_the_shape_and_the_clock_of_the_player(record, manager):
    url = record(prepare=lambda stream: setattr(stream.codec_context, "sample_aspect_ratio", 2)).picture_url
    assert picture(manager, url).shape == (64, 192)
    assert number_in(picture(manager, f"{url}?t=1.2")) == 30
    assert [manager.get(f"{url}?t={t}").status_code for t in ("9", "-1", "nan", "inf", "1e300")] == [400] * 5
