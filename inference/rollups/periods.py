"""A camera's figures by the hour or the day, for the API and for reports."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from footage.models import Camera
from inference import tables
from inference.rollups.clock import day_start, hour_start, next_hour


class Period(NamedTuple):
    starts_at: datetime
    summary: tables.Summary


def periods(camera: Camera, since: datetime, until: datetime, interval: str) -> list[Period]:
    """Each "hour" or "day" of the site's clock that has data, from the minutes that start in the span."""
    start_of, zone = day_start if interval == "day" else hour_start, camera.site.zone
    groups = groupby(_parts(camera, since, until), lambda part: start_of(part[0], zone))
    return [Period(starts_at, tables.merged(summary for _, summary in group)) for starts_at, group in groups]


def _parts(camera: Camera, since: datetime, until: datetime) -> Iterator[tuple[datetime, tables.Summary]]:
    """Whole hours, and minutes at the ragged ends."""
    first = min(next_hour(since, camera.site.zone), until)
    last = max(hour_start(until, camera.site.zone), first)
    parts = (
        (camera.measurements, since, first),
        (camera.hours, first, last),
        (camera.measurements, last, until),
    )
    for rows, start, end in parts:
        if start < end:
            yield from rows.filter(starts_at__gte=start, starts_at__lt=end).values_list(
                "starts_at", "summary"
            )
