"""What happens to results when footage changes. Each runs inside the transaction of its change."""

from contextlib import suppress

from django.db import transaction
from django.db.models import F
from django.urls import reverse

from accounts import audit
from accounts.models import User
from footage.files import remove_folder
from footage.models import Camera, Recording
from footage.scene import scene_of
from inference import continuity, incidents
from inference.analyses import analyse_again, jobs_of
from inference.locks import lock_camera
from inference.measurements import mark_stale
from inference.models import Analysis, Finding
from jobs.claims import cancel
from jobs.models import Job
from jobs.submit import enqueue
from vision.errors import BadInput

REFRESH = "inference.refresh"


def refresh_key(camera_id: int) -> str:
    return f"results:{camera_id}"


def request_refresh(camera: Camera, by: User | None = None) -> None:
    enqueue(
        REFRESH,
        {"camera": camera.pk},
        title=f"Update the results of {camera}",
        url=f"{reverse('review:index')}?camera={camera.pk}",
        by=by,
        key=refresh_key(camera.pk),
    )


def apply_scene(camera: Camera, by: User | None) -> None:
    """Winds every analysis back to its start. Many edits in a row so cost no more than the last of them."""
    continuity.wind_back(camera.analyses.all(), scene=scene_of(camera))
    if camera.analyses.due().exists():
        request_refresh(camera, by)


def move_results(camera_id: int) -> None:
    """Takes results to where their recordings now start.

    All move at once, so that an incident that two recordings show stays one through a clock correction.
    """
    lock_camera(camera_id)
    kept = Analysis.objects.filter(camera=camera_id, recording__isnull=False).select_related("recording")
    moved = list(kept.exclude(starts_at=F("recording__starts_at")).defer("checkpoint"))
    neighbours = set()
    for analysis in moved:
        assert analysis.recording
        neighbours |= set(continuity.following(analysis).values_list("pk", flat=True))
        if analysis.current:
            mark_stale(analysis)
        analysis.starts_at = analysis.recording.starts_at
        analysis.ends_at = analysis.time_at(analysis.duration_s)
        analysis.save(update_fields=["starts_at", "ends_at"])
        if analysis.current:
            mark_stale(analysis)
    incidents.follow(Finding.objects.filter(analysis__in=moved, analysis__current=True))
    for analysis in moved:
        neighbours |= {analysis.pk, *continuity.following(analysis).values_list("pk", flat=True)}
    for analysis in kept.defer("checkpoint") if moved else ():
        if analysis.pk in neighbours:
            realign([analysis])


def realign(analyses: list[Analysis]) -> None:
    if continuity.realign(analyses):
        request_refresh(analyses[0].camera)


def redecode(recording: Recording, by: User | None) -> None:
    for job in jobs_of(recording).filter(attempt__gt=0):
        cancel(job, "The recording's settings changed.")
    analyse_again(recording, by)


def outlive(recording: Recording) -> None:
    """Before a recording is deleted. Its measurements and incidents stay."""
    move_results(recording.camera_id)
    for job in jobs_of(recording):
        cancel(job, "The recording was deleted.")
    for analysis in recording.analyses.all():
        freeze(analysis)


def freeze(analysis: Analysis) -> None:
    """Keeps the figures, and drops the percepts and overlays, which are most of the bytes."""
    Analysis.objects.filter(pk=analysis.pk).update(frozen=True)
    remove_files(analysis)


def remove_files(analysis: Analysis) -> None:
    folder = analysis.folder

    def remove() -> None:
        with suppress(FileNotFoundError):  # It may never have stored any.
            remove_folder(folder)

    transaction.on_commit(remove, robust=True)


@transaction.atomic
def delete_analysis(analysis: Analysis, by: User) -> None:
    lock_camera(analysis.camera_id)
    analysis.refresh_from_db()
    if analysis.recording_id and (analysis.current or not analysis.frozen):
        raise BadInput("An analysis can be deleted once it has been replaced or its recording is gone.")
    audit.record(by, "deleted analysis", analysis)
    incidents.drop(analysis.findings.all())
    mark_stale(analysis)
    analysis.delete()
    request_refresh(analysis.camera, by)


def latest_refresh(camera_id: int) -> Job | None:
    return Job.objects.filter(key=refresh_key(camera_id)).for_listing().first()
