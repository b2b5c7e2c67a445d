"""The figures of the dashboard."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db.models import CharField, Count, Q, QuerySet, Sum
from django.db.models.functions import Cast, Left
from django.utils import timezone

from accounts.models import User
from annotation.models import Dataset, Frame, Task

DAYS = 14
LOW_AGREEMENT = 0.8


@dataclass
class Totals:
    """People and boxes are those of submitted and accepted frames."""

    frames: int = 0
    waiting: int = 0
    submitted: int = 0
    returned: int = 0
    accepted: int = 0
    people: int = 0
    boxes: int = 0
    small: int = 0

    @property
    def labelled(self) -> int:
        return self.submitted + self.accepted


@dataclass
class Work:
    """What one annotator has submitted, blind tasks included."""

    name: str
    frames: int = 0
    people: int = 0
    seconds: float = 0
    returned: int = 0
    gold_frames: int = 0
    gold_agreement: float | None = None
    double_frames: int = 0
    double_agreement: float | None = None

    @property
    def seconds_a_frame(self) -> float | None:
        return self.seconds / self.frames if self.seconds else None

    @property
    def seconds_a_person(self) -> float | None:
        return self.seconds / self.people if self.seconds and self.people else None

    @property
    def agreement(self) -> float | None:
        """The mean over all of their scored frames."""
        gold = (self.gold_agreement or 0) * self.gold_frames
        double = (self.double_agreement or 0) * self.double_frames
        scored = self.gold_frames + self.double_frames
        return (gold + double) / scored if scored else None


def totals(datasets: Iterable[Dataset]) -> dict[int, Totals]:
    found = {dataset.pk: Totals() for dataset in datasets}
    groups = Frame.objects.filter(dataset__in=list(found)).values_list("dataset", "state")
    sums = groups.annotate(Count("pk"), Sum("people_count"), Sum("box_count"), Sum("small_count"))
    for dataset_id, state, frames, people, boxes, small in sums.order_by():
        total = found[dataset_id]
        total.frames += frames
        setattr(total, state, frames)
        if state in Frame.FINISHED:
            total.people += people
            total.boxes += boxes
            total.small += small
    return found


def work_by_annotator(dataset: Dataset) -> list[Work]:
    groups = _submitted(dataset).values("user", "kind")
    rows = groups.annotate(
        frames=Count("kind"),
        people=Sum("people_count"),
        time=Sum("seconds"),
        returned=Count("kind", filter=Q(returns__gt=0)),
        scored=Count("agreement"),
        scores=Sum("agreement"),
    )
    by_user: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for row in rows.order_by():
        by_user[row["user"]].append(dict(row))
    return [_work(user, by_user[user.pk]) for user in User.objects.filter(pk__in=list(by_user))]


def frames_by_day(dataset: Dataset) -> list[tuple[date, int]]:
    """Frames submitted on each of the last days, in UTC."""
    today = timezone.now().date()
    days = [today - timedelta(days=ago) for ago in reversed(range(DAYS))]
    recent = dataset.tasks.filter(
        kind=Task.Kind.LABEL, submitted_at__gte=datetime.combine(days[0], time(), UTC)
    )
    # On SQLite, TruncDate calls Python for each row.
    day_text = Left(Cast("submitted_at", CharField()), len("2000-01-01"))
    counts = dict(recent.values_list(day_text).annotate(Count("kind")).order_by())
    return [(day, counts.get(day.isoformat(), 0)) for day in days]


def _submitted(dataset: Dataset) -> QuerySet[Task]:
    return dataset.tasks.filter(submitted_at__isnull=False)


def _work(user: User, rows: list[dict[str, Any]]) -> Work:
    def total(key: str, *kinds: str) -> Any:
        return sum(row[key] or 0 for row in rows if not kinds or row["kind"] in kinds)

    def scores(*kinds: str) -> tuple[int, float | None]:
        scored = total("scored", *kinds)
        return scored, total("scores", *kinds) / scored if scored else None

    return Work(
        str(user),
        total("frames"),
        total("people"),
        total("time"),
        total("returned"),
        *scores(Task.Kind.GOLD),
        *scores(Task.Kind.LABEL, Task.Kind.SECOND),
    )
