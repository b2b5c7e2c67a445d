"""The analysis job, with the real model."""

import gzip
import json

import numpy as np
from django.core.files.storage import default_storage

from footage.cameras import save_camera
from footage.deleting import delete
from footage.recordings import set_rate
from inference import tables
from inference.analyses import analyse_again, start_analysis
from inference.models import Analysis, Incident, Measurement
from jobs import claims
from jobs.models import Job
from tests.inference.footage import NOON, add, crowd_clip, current, figures, report_of, slow_clip
from tests.training.registry.making import make_model
from tests.vision.video.clips import make_clip
from training.registry import registering
from training.registry.activating import activate
from vision.starter.models import PEOPLE
from vision.trajectories.runtime import FEATURES, FlowClassifier
from vision.trajectories.trajectory import Filter


def minutes():
    return list(Measurement.objects.values_list("starts_at", "summary"))


def test_a_new_recording_is_analysed_and_everything_is_stored(camera, run_jobs):
    recording = add(crowd_clip())
    assert recording.analyses.get().state == "queued"
    assert {job.state for job in run_jobs()} == {"done"}

    analysis = current(recording)
    report = report_of(analysis)
    assert (analysis.state, analysis.model_version) == ("done", PEOPLE.version)
    assert analysis.settings == {"deinterlace": False, "rate": 15, "samples_per_s": 5}
    assert [sample["t"] for sample in report["samples"]] == [step / 5 for step in range(60)]
    assert report["gaps"] == []

    [line], minute = report["lines"], Measurement.objects.get()
    assert (minute.starts_at, minute.seconds, minute.samples) == (NOON, 12, 60)
    assert minute.count_peak == max(sample["count"] for sample in report["samples"])
    assert minute.summary[f"in:{camera.lines.get().pk}"][1] == line["in"] > 0

    with default_storage.open(analysis.chunks.last().overlay) as file:
        last = json.loads(gzip.decompress(file.read()))["samples"][-1]
    assert last["totals"] == {str(camera.lines.get().pk): [line["in"], line["out"]]}

    [found], incident = report["incidents"], Incident.objects.get()
    assert (incident.pk, incident.text) == (found["id"], found["text"])
    assert abs((incident.raised_at - NOON).total_seconds() - found["raised"]) < 0.001
    assert found["text"].startswith("Sudden dispersal at Gate, 12:00:0")


def test_a_killed_job_shows_what_it_has_and_resumes_to_the_results_of_an_undisturbed_one(
    camera, run_jobs, run_until
):
    recording = add(crowd_clip(), announce=False)
    analysis = start_analysis(recording)
    run_until(analysis.job, 0.9)
    analysis.refresh_from_db()
    assert (analysis.current, analysis.analysed_s, analysis.complete) == (True, 10, False)
    assert Measurement.objects.get().seconds == 10
    first_file = analysis.chunks.get().percepts

    run_jobs()
    resumed = figures(current(recording)), minutes(), list(Incident.objects.values("id", "ends_at", "text"))
    assert analysis.chunks.first().percepts == first_file

    analyse_again(recording)
    run_jobs()
    assert current(recording) != analysis
    assert (
        figures(current(recording)),
        minutes(),
        list(Incident.objects.values("id", "ends_at", "text")),
    ) == resumed


def test_an_analysis_keeps_the_models_that_it_began_with(camera, run_jobs, run_until, tmp_path):
    thirty, fifty = make_model("thirty", 30), make_model("fifty", 50)
    activate(thirty, camera=camera, confirmed=True)
    recording = add(slow_clip(tmp_path / "clip.mp4", 24), announce=False)
    run_until(start_analysis(recording).job, 0.6)
    activate(fifty, camera=camera, confirmed=True)
    run_jobs()
    report = report_of(current(recording))
    assert {round(sample["count"]) for sample in report["samples"]} == {30}
    assert report["model_versions"]["detector"] == {"name": report["model"], "version": thirty.version}

    analyse_again(recording)
    run_jobs()
    assert (current(recording).model, round(current(recording).mean_count)) == ("fifty", 50)


def test_a_flow_classifier_also_counts_those_who_are_in_view_at_the_end(camera, run_jobs, tmp_path):
    rightwards = np.r_[1, np.zeros(FEATURES - 1)]
    FlowClassifier(Filter(*[0] * len(Filter._fields)), rightwards).save(tmp_path)
    with registering.kept(tmp_path, "flow-classifier") as files:
        activate(registering.register(files, name="rightwards"), camera=camera, confirmed=True)
    recording = add(crowd_clip())
    run_jobs()
    analysis = current(recording)
    flow, chunks = report_of(analysis)["flow"], tables.merged(one.summary for one in analysis.chunks.all())
    assert flow == tables.flow(Measurement.objects.get().summary) == tables.flow(chunks)
    assert min(flow.values()) >= 3


def test_old_results_stay_until_a_new_analysis_is_whole(
    camera, run_jobs, run_until, tmp_path, django_capture_on_commit_callbacks
):
    recording = add(slow_clip(tmp_path / "clip.mp4", 24))
    run_jobs()
    old, before = current(recording), minutes()
    new = analyse_again(recording)
    assert analyse_again(recording) == new

    run_until(new.job, 0.9)
    claims.cancel(new.job)
    new.refresh_from_db()
    assert (current(recording), minutes(), new.state, new.analysed_s) == (old, before, "cancelled", 20)

    claims.retry(new.job)
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    old.refresh_from_db()
    assert (current(recording), minutes()) == (new, before)
    assert (default_storage.exists(old.folder), default_storage.exists(new.folder)) == (False, True)
    assert figures(old) == figures(current(recording))


def test_another_frame_rate_analyses_again_and_leaves_no_minute_behind(camera, run_jobs, tmp_path):
    recording = add(make_clip(tmp_path / "raw.h264", 14))
    set_rate(recording, 0.2, None)
    run_jobs()
    assert list(Measurement.objects.values_list("samples", flat=True)) == [12, 2]
    assert current(recording).gaps == []

    set_rate(recording, 2, None)
    run_jobs()
    assert (current(recording).duration_s, current(recording).settings["rate"]) == (7, 2)
    assert list(Measurement.objects.values_list("samples", "seconds")) == [(14, 7)]


def test_an_analysis_never_goes_on_under_other_decoding(camera, run_jobs, run_until, tmp_path):
    recording = add(slow_clip(tmp_path / "clip.mp4", 14), announce=False)
    begun = start_analysis(recording)
    run_until(begun.job, 0.9)
    camera.deinterlace = True
    save_camera(camera, None)
    run_jobs()
    assert current(recording).settings["deinterlace"]
    assert Job.objects.get(pk=begun.job_id).state == "cancelled"

    claims.retry(begun.job)
    [failed] = run_jobs()
    assert "Analyse it again" in failed.message
    assert Measurement.objects.get().samples == 14


def test_results_outlive_their_recording_but_not_their_camera(
    camera, run_jobs, client_as, django_capture_on_commit_callbacks
):
    recording = add(crowd_clip())
    run_jobs()
    analysis, before = current(recording), minutes()
    kept = figures(analysis)
    with django_capture_on_commit_callbacks(execute=True):
        delete(recording, None)
    analysis.refresh_from_db()
    assert (figures(analysis), minutes()) == (kept, before)
    assert not default_storage.exists(analysis.folder)
    [incident] = client_as("manager").get("/api/incidents/").json()["results"]
    assert (incident["withdrawn"], incident["recording"], incident["url"]) == (False, None, None)

    add(crowd_clip())
    run_jobs()
    assert (minutes(), Incident.objects.get().pk) == (before, incident["id"])

    with django_capture_on_commit_callbacks(execute=True):
        delete(camera, None)
    assert (Analysis.objects.count(), Incident.objects.count(), minutes()) == (0, 0, [])
    assert default_storage.listdir("analyses") == ([], [])


def test_deleting_a_recording_ends_its_analysis(camera, run_until, tmp_path):
    recording = add(slow_clip(tmp_path / "clip.mp4", 24), announce=False)
    analysis = start_analysis(recording)
    run_until(analysis.job, 0.5, then=lambda: delete(recording, None))
    analysis.refresh_from_db()
    assert (analysis.state, analysis.analysed_s, Measurement.objects.get().samples) == ("cancelled", 10, 10)
