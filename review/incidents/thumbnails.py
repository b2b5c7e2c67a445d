"""An incident's still, made once. The sweep asks for them, so that no analysis spends its time on them."""

import io
from contextlib import suppress
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from footage.files import remove_on_commit
from footage.models import Recording
from footage.pictures import jpeg_at
from inference.locks import lock_camera
from inference.models import Incident
from jobs.models import Job
from jobs.submit import enqueue
from review.incidents.models import Thumbnail
from review.playing import footage_at
from vision.errors import BadInput

MAKE = "incidents.thumbnails"
LONGEST_SIDE = 640
MARK_COLOUR = "#ff5252"
REST_AFTER_FAILURE = timedelta(hours=1)


def lacking() -> QuerySet[Incident]:
    return Incident.objects.filter(thumbnail=None).order_by("-pk")


def request_thumbnails() -> None:
    if not lacking().exists():
        return
    lately = Q(finished_at=None) | Q(finished_at__gt=timezone.now() - REST_AFTER_FAILURE)
    if not Job.objects.filter(lately, key=MAKE).exclude(state=Job.State.DONE).exists():
        enqueue(MAKE, {}, title="Make thumbnails of incidents", key=MAKE)


def thumbnail_of(incident: Incident) -> str:
    """Its name in the storage, or "" if there was no picture to take."""
    if made := Thumbnail.objects.filter(incident=incident).first():
        return made.image
    jpeg = _still(incident)
    name = default_storage.save(f"thumbnails/{incident.pk}.jpg", ContentFile(jpeg)) if jpeg else ""
    with transaction.atomic():
        lock_camera(incident.camera_id)
        # Meanwhile another process may have made it, or the camera may have gone.
        if lacking().filter(pk=incident.pk).exists():
            return Thumbnail.objects.create(incident_id=incident.pk, image=name).image
        remove_on_commit(name)
        return Thumbnail.objects.filter(incident=incident).values_list("image", flat=True).first() or ""


def _during(recording: Recording) -> QuerySet[Incident]:
    return recording.camera.incidents.filter(
        ends_at__gte=recording.starts_at, starts_at__lte=recording.ends_at
    )


def take_before_deletion(recording: Recording) -> None:
    for incident in _during(recording).filter(thumbnail=None):
        thumbnail_of(incident)


def try_again(recording: Recording) -> None:
    """New footage may show an incident that was added before it."""
    Thumbnail.objects.filter(incident__in=_during(recording), image="").delete()


def _still(incident: Incident) -> bytes | None:
    for recording, t in _moments(incident):
        with suppress(BadInput, FileNotFoundError):
            return _marked(jpeg_at(recording, t), incident.where)
    return None


def _moments(incident: Incident) -> list[tuple[Recording, float]]:
    """When it was raised, and failing that its start. Its own recording goes before one that overlaps it."""
    analysis, times = incident.analysis, (incident.raised_at, incident.starts_at)
    by_time = [found for at in times if (found := footage_at(incident.camera_id, at, incident.ends_at))]
    if analysis and analysis.recording and incident.raised_at < analysis.ends_at:
        return [(analysis.recording, (incident.raised_at - analysis.starts_at).total_seconds()), *by_time]
    return by_time


def _marked(jpeg: bytes, where: list[float] | None) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.open(io.BytesIO(jpeg))
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if where:
        box = [share * side for share, side in zip(where, image.size * 2, strict=True)]
        ImageDraw.Draw(image).rectangle(box, outline=MARK_COLOUR, width=max(2, image.width // 130))
    with io.BytesIO() as file:
        image.save(file, "JPEG", quality=82)
        return file.getvalue()
