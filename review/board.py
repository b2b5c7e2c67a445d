"""What the board of cameras, and the wall above it, need before they ask for any data."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from django.http import QueryDict
from django.urls import reverse

from accounts.models import User
from footage.models import Camera
from inference.kinds import Kind, Variant
from review.incidents.evidence import clip_span
from review.incidents.inbox import WAITING
from review.incidents.models import standing
from review.playing import footage_at
from review.summary import MINUTE, Span, data_spans, latest_day
from review.timeline import MAX_SPAN_S, STEPS

# Each video holds one of the six connections that a browser makes to a server, and the page needs some too.
MOST_ON_THE_WALL = 4
LAST_S = datetime(2199, 1, 1, tzinfo=UTC).timestamp()


def board_of(cameras: Sequence[Camera], since: datetime, until: datetime) -> dict[str, Any]:
    """As static/js/review/types.js describes it. The axis is in the zone of the first camera's site."""
    return {
        "cameras": [{"id": camera.pk, "name": camera.name} for camera in cameras],
        "timeZone": cameras[0].site.time_zone if cameras else "UTC",
        "span": [since.timestamp(), until.timestamp()],
        "steps": STEPS,
        "titles": dict(Kind.choices) | dict(Variant.choices),
        "url": reverse("review:api_timeline"),
    }


def opening_of(user: User, cameras: list[Camera], query: QueryDict) -> tuple[Span, dict[str, Any]]:
    """The first span, moment and cameras: as the address says, or else the latest that is worth a look."""
    spans = data_spans(cameras)
    since, until = _first_view(spans)
    chosen = [each.pk for each in cameras if each.pk in spans] or [each.pk for each in cameras]
    chosen.sort(key=lambda pk: spans[pk][1] if spans else until, reverse=True)
    at = min(spans[chosen[0]][1] if spans else until, until) - MINUTE
    if found := chosen and footage_at(chosen[0], at, at + MINUTE):
        at = max(at, found[0].starts_at)
    if incident := standing(user).filter(WAITING, camera__in=chosen, starts_at__range=(since, until)).first():
        at, chosen = clip_span(incident)[0], [incident.camera_id, *chosen]
    span = timedelta(seconds=min(_seconds(query, "span") or (until - since).total_seconds(), MAX_SPAN_S))
    if t := _seconds(query, "t"):
        at = datetime.fromtimestamp(t, UTC)
        until = at + span / 2
    if start := _seconds(query, "from"):
        until = datetime.fromtimestamp(start, UTC) + span
    by_id = {str(each.pk): each.pk for each in cameras}
    asked = [by_id[pk] for pk in query.getlist("camera") if pk in by_id]
    return (until - span, until), {
        "t": at.timestamp(),
        "cameras": list(dict.fromkeys(asked or chosen))[:MOST_ON_THE_WALL],
        "most": MOST_ON_THE_WALL,
        "zones": {each.pk: each.site.time_zone for each in cameras},
    }


def _first_view(spans: dict[int, Span]) -> Span:
    """The latest day. A few short clips would be slivers in it, so if that is all there is, just those."""
    since, until, _ = latest_day(spans)
    lately = [at for span in spans.values() if span[1] > since for at in span]
    if lately and (length := max(lately) - min(lately)) < (until - since) / 2:
        return min(lately) - length / 10, max(lately) + length / 10
    return since, until


def _seconds(query: QueryDict, name: str) -> float | None:
    with suppress(ValueError):
        if 0 < (seconds := float(query.get(name, ""))) < LAST_S:
            return seconds
    return None
