"""Finding incidents: the inbox's filters and its search."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When

from accounts.models import User
from footage.models import Site
from footage.names import tidy
from inference.captioning.search import incidents_matching
from inference.kinds import Severity
from inference.models import Incident
from inference.rollups.clock import midnight
from review.incidents.models import Entry, Verdict, standing

MAX_WORDS = 10
WAITING = Q(review=None) | Q(review__verdict="")
STATES = {
    "waiting": ("To review", WAITING),
    "confirmed": ("Confirmed", Q(review__verdict=Verdict.CONFIRMED)),
    "false_alarm": ("False alarms", Q(review__verdict=Verdict.FALSE_ALARM)),
    "any": ("All", Q()),
}
LOOKUPS = {
    "camera": "camera",
    "site": "camera__site",
    "kind": "kind",
    "severity": "severity",
    "assignee": "review__assignee",
    "since": "ends_at__gte",
    "until": "starts_at__lt",
}
MOST_SEVERE_FIRST = Case(
    *(When(severity=name, then=rank) for rank, name in enumerate(Severity.values))
).desc()


def with_reviews(incidents: QuerySet[Incident]) -> QuerySet[Incident]:
    """With all that a row of the inbox shows."""
    people = ("added_by", "review__judged_by", "review__assignee")
    joined = incidents.select_related("camera__site", "analysis__recording", "thumbnail", "caption", *people)
    return joined.defer(*(f"analysis__{name}" for name in ("checkpoint", "summary", "scene", "gaps")))


def matching(user: User, wanted: dict[str, Any]) -> QuerySet[Incident]:
    """Those that pass every checked filter but the verdict's."""
    incidents = standing(user).filter(**{LOOKUPS[name]: wanted[name] for name in LOOKUPS if wanted.get(name)})
    if wanted.get("day"):
        incidents = incidents.filter(_on_day(wanted["day"]))
    for word in tidy(wanted.get("q", "")).split()[:MAX_WORDS]:
        notes = Entry.objects.filter(
            _has(word), incident=OuterRef("pk"), action=Entry.Action.NOTE, undone_at=None
        )
        incidents = incidents.filter(_has(word) | Exists(notes) | incidents_matching(word))
    return incidents


def loaded(chosen: Iterable[int]) -> list[Incident]:
    """Incidents are chosen before they are joined, since sorting would carry every column along."""
    ids = list(chosen)
    by_id = with_reviews(Incident.objects.all()).in_bulk(ids)
    return [by_id[pk] for pk in ids if pk in by_id]


def most_urgent(user: User, limit: int) -> list[Incident]:
    waiting = standing(user).filter(WAITING).order_by(MOST_SEVERE_FIRST, "-starts_at", "-pk")
    return loaded(waiting.values_list("pk", flat=True)[:limit])


def in_state(incidents: QuerySet[Incident], state: str) -> QuerySet[Incident]:
    return incidents.filter(STATES[state][1])


def counts_by_state(incidents: QuerySet[Incident]) -> dict[str, int]:
    return incidents.aggregate(**{state: Count("pk", filter=test) for state, (_, test) in STATES.items()})


def older_than(incidents: QuerySet[Incident], last: Incident) -> QuerySet[Incident]:
    """Numbered pages would skip incidents, since each verdict takes one out of the list."""
    return incidents.filter(Q(starts_at__lt=last.starts_at) | Q(starts_at=last.starts_at, pk__lt=last.pk))


def _has(word: str) -> Q:
    # SQLite's LIKE ignores the case of ASCII letters only.
    return Q(text__icontains=word) if word.isascii() else Q(text__iregex=re.escape(word))


def _on_day(day: date) -> Q:
    """Each camera's day is its site's."""
    anywhere = Q(pk__in=[])
    for name in set(Site.objects.values_list("time_zone", flat=True)):
        start, end = (midnight(each, ZoneInfo(name)) for each in (day, day + timedelta(days=1)))
        anywhere |= Q(camera__site__time_zone=name, starts_at__lt=end, ends_at__gte=start)
    return anywhere
