"""Edits to a camera's scene and times."""

from datetime import timedelta

from django.core.files.storage import default_storage

from footage.cameras import save_camera
from footage.recordings import set_start
from footage.scene import save_scene
from inference import handlers
from inference.analyses import start_analysis
from inference.changes import REFRESH
from inference.interpreting import interpret_next
from inference.models import Analysis, Incident, Measurement, StaleSpan
from jobs import claims
from jobs.models import Job
from jobs.running import Running
from tests.inference.footage import MIDDLE, NOON, WHOLE, add, crowd_clip, current, report_of, slow_clip


def test_a_new_scene_is_applied_to_stored_percepts_without_the_video(camera, run_jobs):
    recording = add(crowd_clip())
    run_jobs()
    analysis, incident = current(recording), Incident.objects.get()
    before = report_of(analysis)
    default_storage.delete(recording.original.name)

    save_scene(camera, lines=[{"name": "Back", "points": MIDDLE[::-1]}])
    assert current(recording).state == "updating"
    assert report_of(current(recording))["samples"] == before["samples"]
    assert [job.state for job in run_jobs()] == ["done"]
    [door] = before["lines"]
    assert door["in"] != door["out"]
    assert report_of(current(recording))["lines"] == [{"name": "Back", "in": door["out"], "out": door["in"]}]
    flows = {name: sums[1] for name, sums in Measurement.objects.get().summary.items() if name[:3] == "in:"}
    assert flows == {f"in:{camera.lines.get().pk}": door["out"]}
    assert (current(recording), Incident.objects.get().withdrawn) == (analysis, False)

    save_scene(camera, ignored_areas=[{"points": WHOLE}])
    run_jobs()
    assert (current(recording).peak_count, Measurement.objects.get().count_peak) == (0, 0)
    assert (report_of(current(recording))["incidents"], Incident.objects.get().withdrawn) == ([], True)

    save_scene(camera, ignored_areas=[])
    run_jobs()
    assert report_of(current(recording))["incidents"] == before["incidents"]
    assert (Incident.objects.get(), Incident.objects.get().withdrawn) == (incident, False)


def test_many_edits_make_one_job_which_takes_the_latest_footage_first_and_in_turns(
    camera, run_jobs, tmp_path, monkeypatch
):
    for hour in (1, 2, 0):
        add(slow_clip(tmp_path / f"{hour}.mp4", 2, first=hour), starts_at=NOON + timedelta(hours=hour))
    run_jobs()
    for x in (0.2, 0.3, 0.4):
        save_scene(camera, lines=[{"points": [[x, 0], [x, 1]]}])
    assert Job.objects.filter(name=REFRESH).count() == 1

    monkeypatch.setattr(handlers, "TURN_S", 0)
    assert len(run_jobs()) > 3
    analyses = Analysis.objects.order_by("finished_at")
    assert [analysis.starts_at.hour for analysis in analyses] == [14, 13, 12]
    assert {(analysis.state, analysis.lines[0]["points"][0][0]) for analysis in analyses} == {("done", 0.4)}


def test_an_edit_during_an_analysis_reaches_all_of_it(camera, run_until, tmp_path):
    recording = add(slow_clip(tmp_path / "clip.mp4", 24), announce=False)
    job = start_analysis(recording).job
    run_until(job, 0.6, then=lambda: save_scene(camera, zones=[{"name": "New", "points": WHOLE}]))
    report = report_of(current(recording))
    assert (current(recording).state, [zone["name"] for zone in report["zones"]]) == ("done", ["New"])
    assert [sample["zones"] for sample in report["samples"]] == [[s["count"]] for s in report["samples"]]
    assert Measurement.objects.get().summary[f"zone:{camera.zones.get().pk}"][0] == 24


def test_a_step_taken_under_an_outdated_scene_is_thrown_away(camera, run_jobs, tmp_path):
    recording = add(slow_clip(tmp_path / "clip.mp4", 2))
    run_jobs()
    save_scene(camera, zones=[])
    outdated, job = current(recording), Job.objects.get(name=REFRESH)
    save_scene(camera, lines=[])
    assert claims.claim(job, claims.startable())
    interpret_next(Running(job), outdated, {})
    assert (current(recording).interpreted_chunks, current(recording).lines) == (0, [])


def test_lost_percepts_are_made_again(camera, run_jobs, tmp_path):
    recording = add(slow_clip(tmp_path / "clip.mp4", 2))
    run_jobs()
    with default_storage.open(current(recording).chunks.get().percepts, "wb") as file:
        file.write(b"")
    save_scene(camera, lines=[])
    assert {job.state for job in run_jobs()} == {"done"}
    assert (current(recording).state, report_of(current(recording))["lines"]) == ("done", [])


def test_results_move_with_their_recordings_and_an_overlap_counts_once(camera, run_jobs):
    first, second = (add(crowd_clip(n), starts_at=None, name=f"2026-03-02 12-00-00 {n}.mp4") for n in (0, 1))
    run_jobs()
    incident, summary = Incident.objects.get(), Measurement.objects.get().summary
    assert summary["count"][0] == 60

    camera.clock_correction_s = 3600
    save_camera(camera, None)
    run_jobs()
    assert Incident.objects.get(pk=incident.pk, analysis__isnull=False) == Incident.objects.get()
    assert Incident.objects.get().starts_at == incident.starts_at + timedelta(hours=1)
    assert list(Measurement.objects.values_list("starts_at", "summary")) == [(NOON.replace(hour=13), summary)]

    set_start(second, NOON.replace(hour=15, second=55), None)
    run_jobs()
    rows = [(row.starts_at.strftime("%H:%M"), row.samples) for row in Measurement.objects.all()]
    assert rows == [("13:00", 60), ("15:00", 25), ("15:01", 35)]
    assert [each.analysis.recording for each in Incident.objects.all()] == [second, first]
    assert Incident.objects.last() == incident
    assert not StaleSpan.objects.exists()
