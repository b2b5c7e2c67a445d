"""Analysing stored recordings again, once a model is in use for their cameras."""

from datetime import datetime

from django.db.models import Q, QuerySet

from accounts.audit import record
from accounts.models import User
from footage.models import Camera, Recording
from jobs.models import Job
from jobs.registry import Running
from jobs.submit import enqueue
from training.registry.handlers import REANALYSE
from training.registry.models import Model
from training.registry.signals import reanalysis_wanted
from training.registry.usage import Usage
from vision.errors import BadInput

BATCH = 20


def cameras_using(model: Model) -> QuerySet[Camera]:
    serves = Q(pk__in=[])
    for duty in Usage().duties:
        serves |= Q(pk__in=[one.camera_id for one in duty.overrides if one.model == model])
        if duty.model == model:
            serves |= Q(pk__isnull=False) & ~Q(pk__in=[one.camera_id for one in duty.overrides])
    return Camera.objects.filter(serves)


def request_reanalysis(
    model: Model, camera: Camera | None, since: datetime | None, until: datetime | None, by: User
) -> Job:
    cameras = cameras_using(model)
    if not (cameras.contains(camera) if camera else cameras.exists()):
        raise BadInput(f"{model} is not in use for {camera or 'any camera'}. Activate it first.")
    recordings = Recording.objects.visible_to(by).filter(camera__in=[camera] if camera else cameras)
    span = {"starts_at__gte": since, "starts_at__lt": until}
    recordings = recordings.filter(**{lookup: time for lookup, time in span.items() if time})
    if not (ids := list(recordings.values_list("pk", flat=True))):
        raise BadInput("No stored recording is from those cameras and that time.")
    record(by, "asked for analyses with a model", model, recordings=len(ids))
    title = f"Queue {len(ids):,} recording{'s' * (len(ids) != 1)} for analysis with {model}"
    args = {"recordings": ids}
    return enqueue(REANALYSE, args, title=title, url="/jobs/", by=by, key=f"reanalyse:{model.pk}")


def perform(job: Running) -> None:
    """The latest footage is queued first."""
    ids, by = job.args["recordings"], Job.objects.get(pk=job.id).created_by
    for start in range(job.checkpoint or 0, len(ids), BATCH):
        with job.commit(checkpoint=start + BATCH):
            recordings = list(Recording.objects.filter(pk__in=ids[start : start + BATCH]))
            reanalysis_wanted.send(Model, recordings=recordings, by=by)
        job.progress((start + BATCH) / len(ids))
    job.log("Each recording now has a job of its own. Its present results stay until that job is done.")
