"""Asking for a caption, which a worker then writes."""

from datetime import timedelta
from typing import Any

from django.db import transaction

from accounts.models import User
from footage.models import Recording
from inference.captioning.models import WRITE, WRITE_LATER, Caption
from inference.kinds import Kind
from inference.locks import lock_camera
from inference.models import Analysis, Incident, Outbox, review_path
from jobs.submit import enqueue
from vision.errors import BadInput

SAME_MOMENT_S = 0.25


@transaction.atomic
def request_moment(recording: Recording, t: float, by: User) -> Caption:
    """Asking twice for one moment gives one caption."""
    if not t <= recording.duration_s + 0.001:
        raise BadInput(f"The recording ends at {recording.duration_s:g} s.")
    if not recording.analyses.filter(current=True, analysed_s__gte=min(t, recording.duration_s - 1)).exists():
        raise BadInput("A caption is checked against the measurements, so wait until this is analysed.")
    lock_camera(recording.camera_id)
    near = recording.captions.of_standing().filter(t__range=(t - SAME_MOMENT_S, t + SAME_MOMENT_S))
    return _queue(near.first() or placed(Caption(subject=Caption.Subject.MOMENT), recording, t), WRITE, by)


@transaction.atomic
def request_incident(incident: Incident, by: User | None, job_name: str = WRITE) -> Caption:
    lock_camera(incident.camera_id)
    caption = Caption.objects.filter(incident=incident).first()
    if caption is None or caption.state not in Caption.JUDGED:
        analysis = analysis_showing(incident)
        if analysis is None or analysis.recording is None:
            raise BadInput("There is no analysed footage of this incident.")
        t = (incident.raised_at - analysis.starts_at).total_seconds()
        caption = caption or Caption(subject=Caption.Subject.INCIDENT, incident=incident)
        placed(caption, analysis.recording, t)
    return _queue(caption, job_name, by)


def analysis_showing(incident: Incident) -> Analysis | None:
    """The one over the moment at which it was raised. Where recordings overlap, the incident's own."""
    over = Analysis.objects.filter(
        camera=incident.camera_id,
        current=True,
        recording__isnull=False,
        starts_at__lte=incident.raised_at,
        ends_at__gte=incident.raised_at,
    )
    found = over.select_related("recording", "job").defer("checkpoint")
    return max(found, key=lambda analysis: analysis.pk == incident.analysis_id, default=None)


def placed(caption: Caption, recording: Recording, t: float) -> Caption:
    caption.camera_id, caption.recording, caption.t = recording.camera_id, recording, t
    caption.at = recording.starts_at + timedelta(seconds=t)
    return caption


def _queue(caption: Caption, job_name: str, by: User | None) -> Caption:
    if caption.state not in Caption.JUDGED and not caption.is_awaited:
        assert caption.recording_id
        caption.show(Caption.State.WAITING)
        caption.job = enqueue(
            job_name,
            {"recording": caption.recording_id},
            title=f"Write captions of {caption.recording}",
            url=review_path(caption.recording_id),
            by=by,
            key=f"{job_name}:{caption.recording_id}",
        )
        caption.save()
    return caption


def follow_incident(entry: Outbox, **_: Any) -> None:
    """For one that is added by hand, or found by a change of settings. An analysis captions its own."""
    incident = entry.incident
    if incident.kind == Kind.FAULT or Caption.objects.filter(incident=incident).exists():
        return
    analysis = analysis_showing(incident)
    if analysis and not (analysis.job and analysis.job.is_unfinished):
        request_incident(incident, None, WRITE_LATER)


def follow_recording(recording: Recording, **_: Any) -> None:
    moved = [placed(caption, recording, caption.t) for caption in recording.captions.all()]
    Caption.objects.bulk_update(moved, ["at"])
