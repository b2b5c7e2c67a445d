from accounts.models import AuditEntry
from footage.models import Camera, Recording
from footage.playback import playback_of
from footage.scene import save_scene
from jobs.models import Job


def test_a_recording_takes_its_files_along(record, manager, run_jobs, committed, stored):
    recording, _ = record("clip.mkv"), record()
    playback_of(recording)
    run_jobs()
    manager.get(recording.picture_url)
    assert len(stored()) == 4
    with committed():
        manager.post(f"/cameras/recordings/{recording.pk}/delete/")
    assert (Recording.objects.count(), stored()) == (1, ["original.mp4"])
    assert AuditEntry.objects.filter(
        action="deleted recording", subject="clip.mkv", user=manager.user
    ).exists()


def test_deleting_a_site_says_what_goes_and_stops_its_jobs(record, camera, manager, committed, stored):
    playback_of(record())
    record()
    save_scene(camera, lines=[{"points": [[0, 0], [1, 1]]}], announce=False)
    page = manager.get(f"/cameras/sites/{camera.site_id}/delete/").text
    assert [text for text in ("1 camera", "2 recordings", "1 line") if text not in page] == []
    assert len(stored()) == 2
    with committed():
        assert manager.delete(f"/api/sites/{camera.site_id}/").status_code == 204
    assert (Camera.objects.count(), stored(), Job.objects.get().state) == (0, [], "cancelled")
