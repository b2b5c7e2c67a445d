"""Starting an analysis: on a worker, or in this process."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from accounts.models import User
from footage.models import Recording
from footage.scene import scene_of
from inference.locks import lock_camera
from inference.models import Analysis, review_path
from jobs.models import Job, JobQuerySet
from jobs.submit import enqueue, run_now

ANALYSE = "inference.analyse"

OwnLines = Sequence[dict[str, Any]]


@transaction.atomic
def start_analysis(recording: Recording, by: User | None = None, lines: OwnLines = ()) -> Analysis:
    """Queues an analysis, or returns the same one if that is still waiting."""
    job = enqueue(ANALYSE, by=by, **_job(recording, lines))
    return analysis_for(job.pk, recording, lines)


def analyse_again(recording: Recording, by: User | None = None) -> Analysis:
    latest = recording.analyses.first()
    return start_analysis(recording, by, latest.own_lines if latest else ())


def analyse_now(recording: Recording, lines: OwnLines = ()) -> Analysis:
    job = run_now(ANALYSE, **_job(recording, lines))
    return Analysis.objects.select_related("recording", "camera__site").get(job=job)


def jobs_of(recording: Recording) -> JobQuerySet:
    return Job.objects.filter(key=_key(recording)).unfinished()


def analysis_for(job_id: int, recording: Recording, lines: OwnLines) -> Analysis:
    # With the lock, an edit of the scene is either read here or applied to the new row.
    lock_camera(recording.camera_id)
    return Analysis.objects.filter(job=job_id).first() or Analysis.objects.create(
        job_id=job_id,
        recording=recording,
        camera=recording.camera,
        scene=scene_of(recording.camera),
        own_lines=list(lines),
        **facts_of(recording),
    )


def facts_of(recording: Recording) -> dict[str, Any]:
    names = ("name", "starts_at", "ends_at", "duration_s", "frame_count", "width", "height")
    return {name: getattr(recording, name) for name in names}


def _key(recording: Recording) -> str:
    return f"analysis:{recording.pk}"


def _job(recording: Recording, lines: OwnLines) -> dict[str, Any]:
    return {
        "args": {"recording": recording.pk, "lines": list(lines)},
        "title": f"Analyse {recording}",
        "url": review_path(recording.pk),
        "key": _key(recording),
    }
