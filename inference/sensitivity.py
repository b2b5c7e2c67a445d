"""How readily each camera raises each kind of incident, and what the other levels would have raised."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Sum

from accounts import audit
from accounts.models import User
from footage.models import Camera
from inference.changes import request_refresh
from inference.findings import levels_of
from inference.incidents import SLACK
from inference.kinds import DETECTED, Kind, Level
from inference.locks import lock_camera
from inference.models import Analysis, Candidate
from vision.errors import BadInput

PREVIEW_DAYS = 7
LISTED = 100  # of each kind and level


class Preview(NamedTuple):
    since: datetime | None
    hours: float  # of footage behind it
    raised: dict[str, dict[str, list[Candidate]]]  # by kind and level, latest first


@transaction.atomic
def set_levels(camera: Camera, levels: Mapping[str, str], by: User | None) -> None:
    """Kinds that are left out stay as they are. Past footage follows."""
    lock_camera(camera.pk)
    before = levels_of(camera)
    for kind, level in levels.items():
        if kind not in before or level not in Level.values:
            raise BadInput(f"“{kind}” cannot be set to “{level}”. The levels are {', '.join(Level.values)}.")
    if changed := {kind: level for kind, level in levels.items() if level != before[kind]}:
        for kind, level in changed.items():
            camera.sensitivities.update_or_create(kind=kind, defaults={"level": level})
        audit.record(by, "changed sensitivity", camera, **changed)
        request_refresh(camera, by)


def preview(camera: Camera, days: int = PREVIEW_DAYS) -> Preview:
    """What each level raises over the camera's latest days of footage."""
    analyses = camera.analyses.filter(current=True).exclude(sensitivity={})
    latest = analyses.aggregate(latest=Max("ends_at"))["latest"]
    since = latest and latest - timedelta(days=days)
    chosen = analyses.filter(ends_at__gt=since) if since else analyses
    found = list(Candidate.objects.filter(analysis__in=chosen))
    with_any = Analysis.objects.select_related("recording").defer("checkpoint", "summary", "scene")
    by_id = with_any.in_bulk({candidate.analysis_id for candidate in found})
    for analysis in by_id.values():
        analysis.camera = camera
    for candidate in found:
        candidate.analysis = by_id[candidate.analysis_id]
    raised: dict[str, dict[str, list[Candidate]]] = {
        kind.value: {level: [] for level in Level.values} for kind in DETECTED
    }
    ends: dict[tuple[object, ...], datetime] = {}
    for candidate in sorted(found, key=lambda candidate: candidate.span):
        start, end = candidate.span
        key: tuple[object, ...] = (candidate.kind, candidate.level, candidate.zone_id)
        key += (candidate.variant,) if candidate.kind == Kind.FAULT else ()
        if key not in ends or start > ends[key] + SLACK:
            raised[candidate.kind][candidate.level].insert(0, candidate)
        ends[key] = max(end, ends.get(key, end))
    return Preview(since, (chosen.aggregate(seconds=Sum("analysed_s"))["seconds"] or 0) / 3600, raised)
