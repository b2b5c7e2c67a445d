"""Keeps a camera's hours equal to its minutes. They are always worked out afresh, as the minutes are."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from footage.models import Camera, Site
from inference import tables
from inference.models import Measurement
from inference.rollups import cells
from inference.rollups.clock import hour_start, next_hour
from inference.rollups.models import Hour
from jobs.submit import enqueue

REALIGN = "rollups.realign"


def rebuild_hours(camera_id: int, start: datetime, end: datetime) -> None:
    """Rewrites each hour that the span touches, in the transaction that changed its minutes."""
    zone = Site.objects.get(cameras=camera_id).zone
    span = {
        "camera": camera_id,
        "starts_at__gte": hour_start(start, zone),
        "starts_at__lt": next_hour(end, zone),
    }
    minutes = Measurement.objects.filter(**span).values_list("starts_at", "summary")
    Hour.objects.filter(**span).delete()
    Hour.objects.bulk_create(Hour(camera_id=camera_id, **fields) for fields in hours_of(minutes, zone))


def hours_of(minutes: Iterable[tuple[datetime, tables.Summary]], zone: ZoneInfo) -> Iterator[dict[str, Any]]:
    """The fields of each hour, from minutes in order."""
    for starts_at, group in groupby(minutes, lambda minute: hour_start(minute[0], zone)):
        summaries = {at.timestamp(): summary for at, summary in group}
        found = [cells.cell_of(summary, at, at + 60) for at, summary in summaries.items()]
        yield {
            "starts_at": starts_at,
            "cell": cells.pack([cells.joined(found)]),
            "minute_cells": cells.pack(found),
            "summary": tables.merged(summaries.values()),
        }


def follow_clock(cameras: Iterable[Camera]) -> None:
    """After a change of zone, which moves the hours only if the two differ by part of an hour."""
    for camera in cameras:
        starts = camera.hours.values_list("starts_at", flat=True)
        if any(at and at != hour_start(at, camera.site.zone) for at in (starts.first(), starts.last())):
            title = f"Put the hours of {camera} on its site's clock"
            enqueue(REALIGN, {"camera": camera.pk}, title=title, key=f"hours:{camera.pk}")
