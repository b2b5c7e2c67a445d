"""A camera's usual crowd, which an unusual one is held against."""

from collections import defaultdict
from datetime import date, timedelta

from inference import tables
from inference.models import Analysis
from inference.rollups.models import Hour
from vision.incidents.unusual import Usual

HISTORY = timedelta(days=28)
HOUR = timedelta(hours=1)
MIN_DAYS = 3
MIN_SECONDS = 600  # of an hour, for it to say what is usual at that time of day
QUIETEST = 1 / 3  # of the day's peak; a crowd well under that is no danger, however odd the hour


def usual_crowd(analysis: Analysis) -> list[Usual]:
    """For each hour of the site's day. Only earlier footage counts, so later footage changes no result."""
    start, zone = analysis.starts_at, analysis.camera.site.zone
    hours = Hour.objects.filter(camera=analysis.camera_id, starts_at__range=(start - HISTORY, start - HOUR))
    of_days: dict[date, float] = defaultdict(float)
    of_hours: list[dict[date, float]] = [defaultdict(float) for _ in range(24)]
    for starts_at, summary in hours.values_list("starts_at", "summary"):
        local, peak = starts_at.astimezone(zone), tables.peak(summary, "count") or 0
        of_days[local.date()] = max(of_days[local.date()], peak)
        if (tables.total(summary, "seconds") or 0) >= MIN_SECONDS:
            # A rush hour comes a little early or late.
            for near in (local - HOUR, local, local + HOUR):
                of_hours[near.hour][near.date()] = max(of_hours[near.hour][near.date()], peak)
    overall = _busy_day(of_days)
    return [
        Usual(max(_busy_day(peaks), QUIETEST * overall), True) if len(peaks) >= MIN_DAYS else Usual(overall)
        for peaks in of_hours
    ]


def _busy_day(peaks: dict[date, float]) -> float:
    """The upper quartile, which weekends do not lower and a past crush does not raise."""
    return sorted(peaks.values())[(len(peaks) - 1) * 3 // 4] if peaks else 0.0
