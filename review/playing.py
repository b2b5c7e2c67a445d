"""The footage that a stretch of a camera's time plays from."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Max

from footage.models import Recording


def footage_between(cameras: Sequence[int], since: datetime, until: datetime) -> list[Recording]:
    """The recordings that overlap the span, earliest first."""
    theirs = Recording.objects.filter(camera__in=cameras, starts_at__lt=until)
    longest = timedelta(seconds=theirs.aggregate(longest=Max("duration_s"))["longest"] or 0)
    near = theirs.filter(starts_at__gte=since - longest).select_related("camera__site", "playback_job")
    return [recording for recording in near.order_by("starts_at", "pk") if recording.ends_at > since]


def footage_at(camera_id: int, start: datetime, end: datetime) -> tuple[Recording, float] | None:
    """The recording that shows the earliest moment of the span, with that moment's time in it."""
    recordings = footage_between([camera_id], start, max(end, start + timedelta(milliseconds=1)))
    if not recordings:
        return None
    recording = min(recordings, key=lambda each: (max(each.starts_at, start), -each.pk))
    return recording, max((start - recording.starts_at).total_seconds(), 0)


def next_footage(camera_id: int, after: datetime) -> datetime | None:
    later = Recording.objects.filter(camera=camera_id, starts_at__gte=after)
    return later.order_by("starts_at").values_list("starts_at", flat=True).first()
