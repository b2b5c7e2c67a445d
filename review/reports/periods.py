"""A site's day or week: its cameras' figures by interval, and its incidents. No data is None, never zero."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User
from footage.models import Camera, Recording, Site
from inference import tables
from inference.models import Incident
from inference.rollups import cells
from inference.rollups.clock import QUARTER, midnight, next_hour
from inference.rollups.models import Hour
from review.incidents.models import Verdict, standing
from review.reports import words
from review.reports.figures import Figures
from vision.errors import BadInput

LENGTHS = {"day": 1, "week": 7}
FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2200, 1, 1)


class Interval(NamedTuple):
    start: datetime
    end: datetime
    label: str
    figures: Figures


@dataclass
class Period:
    site: Site
    day: date  # A week is the one from Monday that holds this day.
    length: str
    user: User
    chosen: Sequence[Camera] = ()

    def __post_init__(self) -> None:
        if not FIRST_DAY <= self.day <= LAST_DAY:
            raise BadInput(f"Choose a day from {FIRST_DAY.year} to {LAST_DAY.year - 1}.")
        if stranger := next((camera for camera in self.chosen if camera.site_id != self.site.pk), None):
            raise BadInput(f"“{stranger}” is not at {self.site}.")
        self.first_day = self.day - timedelta(days=self.day.weekday() if self.length == "week" else 0)
        self.days = [self.first_day + timedelta(days=number) for number in range(LENGTHS[self.length])]
        self.zone = self.site.zone
        self.since = midnight(self.first_day, self.zone)
        self.until = midnight(self.days[-1] + timedelta(days=1), self.zone)

    @property
    def title(self) -> str:
        first, last = self.days[0], self.days[-1]
        if first == last:
            return f"{first:%A} {first.day} {first:%B %Y}"
        return (
            f"{first.day} {first:%B}{f' {first.year}' * (first.year != last.year)} to {last.day} {last:%B %Y}"
        )

    @cached_property
    def clock_changes(self) -> bool:
        return self.since.astimezone(self.zone).utcoffset() != self.until.astimezone(self.zone).utcoffset()

    def clock(self, at: datetime, seconds: bool = False) -> str:
        """With the weekday in a week, and the zone's name where one hour may come twice."""
        pattern = "%a " * (self.length == "week") + "%H:%M" + ":%S" * seconds + " %Z" * self.clock_changes
        return at.astimezone(self.zone).strftime(pattern)

    @cached_property
    def hours(self) -> list[tuple[datetime, datetime, str, float]]:
        """The start, end and label of each, and how much of it has passed."""
        starts = [self.since]
        while starts[-1] < self.until:
            starts.append(next_hour(starts[-1] + QUARTER, self.zone))
        return [(start, end, self.clock(start), _elapsed_s(start, end)) for start, end in pairwise(starts)]

    @property
    def marks(self) -> list[tuple[int, str]]:
        """The hours that a chart labels, by their place."""
        times = enumerate(start.astimezone(self.zone) for start, *_ in self.hours)
        if self.length == "week":
            return [(place, f"{at:%a} {at.day}") for place, at in times if at.hour == 12]
        return [(place, f"{at:%H:%M}") for place, at in times if at.hour % 3 == 0 and not at.fold]

    @cached_property
    def _cameras(self) -> QuerySet[Camera]:
        cameras = Camera.objects.visible_to(self.user).filter(site=self.site)
        return cameras.filter(pk__in=[camera.pk for camera in self.chosen]) if self.chosen else cameras

    @cached_property
    def cameras(self) -> list["CameraPeriod"]:
        found = Hour.objects.filter(
            camera__in=self._cameras, starts_at__gte=self.since, starts_at__lt=self.until
        )
        hours: dict[int, dict[datetime, tables.Summary]] = defaultdict(dict)
        busiest: dict[int, tuple[float, int]] = {}
        for pk, camera, starts_at, summary in found.values_list("pk", "camera", "starts_at", "summary"):
            hours[camera][starts_at] = summary
            if camera not in busiest or summary["count"][2] > busiest[camera][0]:
                busiest[camera] = summary["count"][2], pk
        peak_hours = Hour.objects.filter(pk__in=[pk for _, pk in busiest.values()])
        peak_at = {
            camera: _peak_minute(packed)
            for camera, packed in peak_hours.values_list("camera", "minute_cells")
        }
        real = self.incidents.exclude(review__verdict=Verdict.FALSE_ALARM).order_by()
        counts = dict(real.values_list("camera").annotate(Count("pk")))
        return [
            CameraPeriod(self, camera, hours[camera.pk], peak_at.get(camera.pk), counts.get(camera.pk, 0))
            for camera in self._cameras.prefetch_related("lines", "zones")
        ]

    @property
    def busiest_first(self) -> list["CameraPeriod"]:
        """The cameras that have data."""
        return sorted((one for one in self.cameras if one.peak_at), key=lambda one: -(one.whole.peak or 0))

    @property
    def headlines(self) -> list[tuple[str, str]]:
        busiest = next(iter(self.busiest_first), None)
        return [
            ("Highest count", words.number(busiest.whole.peak if busiest else None)),
            ("Incidents", words.number(self.tally["total"] - self.tally[Verdict.FALSE_ALARM])),
            ("Of those, not reviewed", words.number(self.tally["unreviewed"])),
            ("False alarms", words.number(self.tally[Verdict.FALSE_ALARM])),
            ("Time measured", words.percent(self.measured_share)),
        ]

    @property
    def measured_share(self) -> float:
        return sum(camera.whole.share for camera in self.cameras) / max(len(self.cameras), 1)

    @property
    def incidents(self) -> QuerySet[Incident]:
        """Those that began in it, in order."""
        begun = standing(self.user).filter(starts_at__gte=self.since, starts_at__lt=self.until)
        return (
            begun.filter(camera__in=self._cameras)
            .select_related("camera", "review")
            .order_by("starts_at", "pk")
        )

    @cached_property
    def tally(self) -> dict[str, int]:
        counts = self.incidents.aggregate(
            total=Count("pk"), **{name: Count("pk", Q(review__verdict=name)) for name in Verdict.values}
        )
        return counts | {"unreviewed": counts["total"] - sum(counts[name] for name in Verdict.values)}

    @cached_property
    def cautions(self) -> list[str]:
        """What a reader must know in order to trust the figures."""
        recordings = Recording.objects.filter(
            camera__in=self._cameras, time_source=Recording.TimeSource.UNKNOWN
        )
        undated = recordings.filter(starts_at__gte=self.since, starts_at__lt=self.until).count()
        hours = (self.until - self.since).total_seconds() / 3600
        simulated = [str(one.camera) for one in self.cameras if one.camera.simulated]
        cautions = {
            f"The clocks changed, so this {self.length} has {hours:g} hours.": self.clock_changes,
            f"This {self.length} is not over yet.": self.since <= timezone.now() < self.until,
            f"Recordings with no known time are counted at the time of their upload: {undated}.": undated,
            f"Simulated, not real footage: {', '.join(simulated)}.": simulated,
        }
        return [text for text, applies in cautions.items() if applies]


@dataclass
class CameraPeriod:
    period: Period
    camera: Camera
    summaries: dict[datetime, tables.Summary]
    peak_at: datetime | None
    incident_count: int  # False alarms are left out.

    @cached_property
    def whole(self) -> Figures:
        return self._figures(self.period.since, self.period.until, self.summaries.values())

    @property
    def peak_time(self) -> str:
        return self.period.clock(self.peak_at) if self.peak_at else ""

    @cached_property
    def hours(self) -> list[Interval]:
        return [
            Interval(start, end, label, Figures(self.summaries.get(start, {}), elapsed_s, self.camera))
            for start, end, label, elapsed_s in self.period.hours
        ]

    @cached_property
    def days(self) -> list[Interval]:
        days = []
        for day, group in groupby(self.hours, lambda hour: hour.start.astimezone(self.period.zone).date()):
            hours = list(group)
            start, end = hours[0].start, hours[-1].end
            figures = self._figures(start, end, (hour.figures.summary for hour in hours))
            days.append(Interval(start, end, f"{day:%a} {day.day} {day:%b}", figures))
        return days

    @property
    def intervals(self) -> list[Interval]:
        """A day's hours or a week's days, so far. Those in a row that have no data are joined."""
        rows: list[Interval] = []
        every = self.days if self.period.length == "week" else self.hours
        for has_data, group in groupby(every, lambda interval: interval.figures.has_data):
            run = [interval for interval in group if has_data or interval.figures.elapsed_s]
            if has_data or len(run) < 2:
                rows += run
            else:
                last = run[-1].label if self.period.length == "week" else self.period.clock(run[-1].end)
                rows.append(run[0]._replace(end=run[-1].end, label=f"{run[0].label} to {last}"))
        return rows

    def _figures(self, start: datetime, end: datetime, summaries: Iterable[tables.Summary]) -> Figures:
        return Figures(tables.merged(summaries), _elapsed_s(start, end), self.camera)


def latest_day(site: Site, user: User) -> date:
    """The last day that has figures, or else today."""
    hours = Hour.objects.visible_to(user).filter(camera=OuterRef("pk")).order_by("-starts_at")
    last = site.cameras.annotate(at=Subquery(hours.values("starts_at")[:1])).aggregate(last=Max("at"))["last"]
    return (last or timezone.now()).astimezone(site.zone).date()


def _elapsed_s(start: datetime, end: datetime) -> float:
    return max((min(end, timezone.now()) - start).total_seconds(), 0)


def _peak_minute(packed: bytes | memoryview) -> datetime:
    minutes = map(cells.Cell._make, cells.PACKED.iter_unpack(packed))
    return datetime.fromtimestamp(max(minutes, key=lambda minute: minute.peak).start, UTC)
