from datetime import UTC, datetime
from itertools import pairwise

import pytest


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def start_of(recording):
    recording.refresh_from_db()
    return recording.time_source, recording.starts_at


@pytest.mark.parametrize(
    ("name", "created", "source", "start"),
    [
        ("20240715_120000.mp4", None, "name", "2024-07-15 11:00"),
        ("20240115_120000.mp4", None, "name", "2024-01-15 12:00"),
        ("clip.mp4", "2024-07-15T12:00:00Z", "metadata", "2024-07-15 12:00"),
        ("clip.mkv", "2024-07-15T12:00:00Z", "metadata", "2024-07-15 12:00"),
        ("20240715_120000.mp4", "2024-09-01T08:00:00Z", "name", "2024-07-15 11:00"),
        ("03-04-2024 12.00.00.mp4", "2024-04-03T11:00:02Z", "name", "2024-04-03 11:00"),
        ("20241027_013000.mp4", "2024-10-27T01:30:00Z", "name", "2024-10-27 01:30"),
    ],
)
def test_the_file_gives_the_start(record, name, created, source, start):
    assert start_of(record(name, metadata=created and {"creation_time": created})) == (source, utc(start))


@pytest.mark.parametrize(
    ("name", "created", "said"),
    [
        ("clip.mp4", None, ["does not say when"]),
        ("clip.mkv", "2001-01-01T00:00:00Z", ["does not say when"]),
        (
            "03-04-2024 12.00.00.mp4",
            None,
            ["more than one way", "4 Mar 2024, 12:00:00 GMT", "3 Apr 2024, 12:00"],
        ),
        ("20241027_013000.mp4", None, ["came twice", "01:30:00 BST", "01:30:00 GMT"]),
        ("20240331_013000.mp4", None, ["was skipped"]),
    ],
)
def test_an_unclear_start_is_asked_for(record, manager, name, created, said):
    recording = record(name, metadata=created and {"creation_time": created})
    page = manager.get(recording.get_absolute_url()).text
    assert not recording.time_known
    assert [text for text in said if text not in page] == []


def test_stand_in_times_overlap_nothing(record):
    recordings = sorted((record() for _ in range(4)), key=lambda recording: recording.starts_at)
    assert all(earlier.ends_at < later.starts_at for earlier, later in pairwise(recordings))


def test_entering_a_time_that_came_twice(record, manager, sent):
    recording = record()
    url = recording.get_absolute_url()
    assert "was skipped" in manager.post(url, {"starts_at": "2024-03-31T01:30"}).text
    assert 'value="2024-10-27T00:30:00+00:00"' in manager.post(url, {"starts_at": "2024-10-27T01:30"}).text
    assert sent == []
    manager.post(url, {"starts_at": "2024-10-27T00:30:00+00:00"})
    assert (start_of(recording), sent) == (("entered", utc("2024-10-27 00:30")), ["recording_moved"])
    assert recording.local_start == "27 Oct 2024, 01:30:00 BST"


def test_the_api_reads_a_bare_time_in_the_sites_zone_and_can_go_back(record, manager):
    recording = record("20240115_120000.mp4")
    url = f"/api/recordings/{recording.pk}/"
    assert manager.patch(url, {"starts_at": "2024-07-01 09:00"}, format="json").status_code == 200
    assert start_of(recording) == ("entered", utc("2024-07-01 08:00"))
    for bad in ("2024-07-01", "yesterday at noon", "0001-01-01T00:00:00", "2024-10-27T01:30:00", 12):
        assert manager.patch(url, {"starts_at": bad}, format="json").status_code == 400
    manager.patch(url, {"starts_at": None}, format="json")
    assert start_of(recording) == ("name", utc("2024-01-15 12:00"))


def test_a_correction_or_a_new_zone_moves_only_times_read_from_files(record, camera, manager, sent):
    named, stamped = record("20240115_120000.mp4"), record(metadata={"creation_time": "2024-02-01T12:00:00Z"})
    entered, unknown = record(), record()
    manager.post(entered.get_absolute_url(), {"starts_at": "2024-03-01T12:00"})
    before = [start_of(entered), start_of(unknown)]
    manager.patch(f"/api/cameras/{camera.pk}/", {"clock_correction_s": -90}, format="json")
    manager.patch(f"/api/sites/{camera.site_id}/", {"time_zone": "asia/shanghai"}, format="json")
    assert start_of(named) == ("name", utc("2024-01-15 03:58:30"))
    assert start_of(stamped) == ("metadata", utc("2024-02-01 11:58:30"))
    assert [start_of(entered), start_of(unknown)] == before
    assert sent == [*["recording_moved"] * 4, "names_changed"]
