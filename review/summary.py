"""The morning's summary: a day of every camera, and what still waits for a verdict."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.db.models import Count, OuterRef, Q, Subquery
from django.utils import timezone

from accounts.models import User
from footage.models import Camera
from inference.kinds import Kind, Severity
from inference.models import Measurement
from review.incidents.inbox import WAITING
from review.incidents.models import Verdict, standing

DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)
Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class CameraDay:
    camera: Camera
    missing_s: float
    peak: float | None
    peak_at: datetime | None
    incidents: int
    faults: int


@dataclass(frozen=True)
class Summary:
    since: datetime
    until: datetime
    recent: bool
    cameras: list[CameraDay]
    waiting: int
    waiting_critical: int
    assigned: int

    @property
    def incidents(self) -> int:
        return sum(day.incidents for day in self.cameras)

    @property
    def faults(self) -> int:
        return sum(day.faults for day in self.cameras)

    @property
    def busiest(self) -> CameraDay | None:
        counted = [day for day in self.cameras if day.peak is not None]
        return max(counted, key=lambda day: day.peak or 0, default=None)

    @property
    def covered_s(self) -> float:
        return sum(DAY.total_seconds() - day.missing_s for day in self.cameras)

    @property
    def covered_percent(self) -> int:
        """Rounded down, so that 100 means that nothing is missing."""
        return int(100 * self.covered_s / (len(self.cameras) * DAY.total_seconds() or 1))


def cameras_of(user: User) -> list[Camera]:
    cameras = Camera.objects.visible_to(user).select_related("site")
    return sorted(cameras, key=_place_in_list)


def _place_in_list(camera: Camera) -> tuple[str, str]:
    """By site, and with Gate 9 before Gate 10."""
    return camera.site.key, re.sub(r"\d+", lambda number: number[0].zfill(12), camera.key)


def data_spans(cameras: list[Camera]) -> dict[int, Span]:
    """From the first minute with data to the last, for the cameras that have any."""
    minutes = Measurement.objects.filter(camera=OuterRef("pk")).values("starts_at")
    first, last = (Subquery(minutes.order_by(order)[:1]) for order in ("starts_at", "-starts_at"))
    ends = Camera.objects.filter(pk__in=[camera.pk for camera in cameras]).values_list("pk", first, last)
    return {pk: (start, end + MINUTE) for pk, start, end in ends if start}


def latest_day(spans: dict[int, Span]) -> tuple[datetime, datetime, bool]:
    """The last 24 hours, and True; or, if those have no results, the last 24 hours that do, and False."""
    now = timezone.now().replace(second=0, microsecond=0) + MINUTE
    ends = [end for _, end in spans.values()]
    until = max(ends, default=now) if not any(end > now - DAY for end in ends) else now
    return until - DAY, until, until == now


def summary_of(user: User) -> Summary:
    from inference.rollups.counts import PEAK, SECONDS, START, counts_between

    cameras = cameras_of(user)
    since, until, recent = latest_day(data_spans(cameras))
    counts = counts_between([camera.pk for camera in cameras], since, until, 60)
    during = standing(user).filter(ends_at__gte=since, starts_at__lt=until)
    real = during.exclude(review__verdict=Verdict.FALSE_ALARM).values_list("camera", "kind")
    raised = Counter((camera, kind == Kind.FAULT) for camera, kind in real)
    days = []
    for camera in cameras:
        cells, peak, peak_at = counts[camera.pk], None, None
        if len(cells):
            busiest = cells[cells[:, PEAK].argmax()].tolist()
            peak, peak_at = round(busiest[PEAK], 2), datetime.fromtimestamp(busiest[START], UTC)
        missing_s = round(DAY.total_seconds() - cells[:, SECONDS].sum())
        days.append(
            CameraDay(camera, missing_s, peak, peak_at, raised[camera.pk, False], raised[camera.pk, True])
        )
    waiting = (
        standing(user)
        .filter(WAITING)
        .aggregate(
            waiting=Count("pk"),
            waiting_critical=Count("pk", filter=Q(severity=Severity.CRITICAL)),
            assigned=Count("pk", filter=Q(review__assignee=user)),
        )
    )
    return Summary(since, until, recent, days, **waiting)
