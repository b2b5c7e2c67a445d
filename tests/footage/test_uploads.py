import os
from datetime import timedelta

import pytest
from django.utils import timezone

from footage import files
from footage.expiry import expire
from footage.models import Recording, Upload
from tests.vision.video.clips import make_clip


@pytest.fixture
def data(tmp_path):
    return make_clip(tmp_path / "clip.mp4").read_bytes()


@pytest.fixture
def announce(manager, camera):
    def post(size, name="C:\\exports\\20240115_120000.mp4", fingerprint="a"):
        file = {"camera": camera.pk, "name": name, "size_bytes": size, "fingerprint": fingerprint}
        return manager.post("/api/uploads/", file, format="json")

    return post


@pytest.fixture
def send(manager):
    def put(upload, offset, chunk):
        url = f"/api/uploads/{upload.json()['id']}/?offset={offset}"
        return manager.put(url, chunk, content_type="application/octet-stream")

    return put


def test_chunks_resume_and_repeat_safely(announce, send, data, stored):
    upload = announce(len(data))
    assert send(upload, 0, data[:5000]).json()["received_bytes"] == 5000
    assert send(upload, 0, data[:5000]).status_code == 409
    assert send(upload, 5001, data[5001:]).status_code == 409
    assert send(upload, 5000, data[5000:] + b"more").status_code == 400
    again = announce(len(data))
    assert (again.json()["id"], again.json()["received_bytes"]) == (upload.json()["id"], 5000)
    assert announce(len(data), fingerprint="b").json()["received_bytes"] == 0

    done = send(again, 5000, data[5000:]).json()
    assert send(again, 5000, data[5000:]).json() == done
    recording = Recording.objects.get()
    assert done["recording"]["review_url"] == f"/review/recordings/{recording.pk}/"
    assert (recording.name, recording.time_source, done["duplicate"]) == (
        "20240115_120000.mp4",
        "name",
        False,
    )
    assert (recording.original.read(), stored()) == (data, ["original.mp4"])


def test_a_second_upload_of_the_same_bytes_says_so(announce, send, data, stored):
    first, second = (send(announce(len(data)), 0, data).json() for _ in range(2))
    assert (second["recording"]["id"], second["duplicate"]) == (first["recording"]["id"], True)
    assert stored() == ["original.mp4"]


@pytest.mark.parametrize(("size", "cause"), [(0, "empty"), (33 * 10**9, "limit is 32 GB"), (10**30, "limit")])
def test_a_size_is_refused_before_any_byte(announce, size, cause):
    assert cause in announce(size).json()["detail"]
    assert not Upload.objects.exists()


def test_a_full_disk_pauses_an_upload_and_loses_nothing(announce, send, data, monkeypatch):
    upload = announce(len(data))
    send(upload, 0, data[:100])
    with monkeypatch.context() as patch:
        patch.setattr(files, "RESERVE_BYTES", 10**18)
        assert "too full" in announce(10, name="other.mp4").json()["detail"]
        assert "too full" in send(upload, 100, data[100:]).json()["detail"]
    assert send(upload, 100, data[100:]).json()["recording"]


def test_the_first_chunk_can_be_enough_to_refuse(announce, send, tmp_path, stored, committed):
    wide = make_clip(tmp_path / "wide.mkv", 5, size=(8208, 64)).read_bytes()
    for start, cause in ((b"shift notes\n" * 500, "text"), (wide, "8208x64")):
        with committed():
            reply = send(announce(10**8), 0, start)
        assert (reply.status_code, reply.json()["refused"]) == (400, True)
        assert cause in reply.json()["detail"]
        assert (Upload.objects.count(), stored()) == (0, [])


def test_a_file_refused_at_its_end_leaves_nothing(announce, send, data, stored, committed):
    upload = announce(6000)
    assert send(upload, 0, data[:5000]).status_code == 200
    with committed():
        assert "index" in send(upload, 5000, data[5000:6000]).json()["detail"]
    assert (Upload.objects.count(), Recording.objects.count(), stored()) == (0, 0, [])


def test_an_upload_is_its_senders_alone_and_can_be_given_up(
    announce, send, manager, client_as, stored, committed
):
    upload = announce(1000)
    send(upload, 0, bytes(10))
    url, other = f"/api/uploads/{upload.json()['id']}/", client_as("manager")
    assert (other.get(url).status_code, other.get("/api/uploads/").json()["count"]) == (404, 0)
    with committed():
        assert manager.delete(url).status_code == 204
    assert stored() == []


def test_abandoned_uploads_and_stray_files_expire(announce, send, stored, committed):
    old, fresh = announce(1000), announce(2000)
    for upload in (old, fresh):
        send(upload, 0, bytes(10))
    long_ago = timezone.now() - timedelta(hours=25)
    Upload.objects.filter(pk=old.json()["id"]).update(touched_at=long_ago)
    stray = files.incoming() / "left-by-a-crash"
    stray.mkdir()
    (stray / "file.mp4").touch()
    os.utime(stray, (long_ago.timestamp(),) * 2)
    with committed():
        expire()
    assert stored() == [f"{fresh.json()['id']}.mp4"]
