"""Stores what each level of sensitivity raises, and makes findings of those at the camera's own level."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from footage.models import Camera, Zone
from inference import incidents
from inference.continuity import wind_back
from inference.kinds import DETECTED, Kind, Level
from inference.locks import lock_camera
from inference.models import Analysis, Candidate, Incident, Sensitivity
from jobs.running import Running
from vision.incidents.incident import Incident as Raised

AT_ONCE = 200
NORMAL = {kind.value: Level.NORMAL.value for kind in DETECTED}


def levels_of(camera: Camera | int) -> dict[str, str]:
    chosen = Sensitivity.objects.filter(camera=camera)
    return NORMAL | dict(chosen.values_list("kind", "level"))


def store(analysis: Analysis, raised: Iterable[Raised], seen_before_s: float) -> None:
    """`seen_before_s` is how far the footage had been analysed already."""
    for one in raised:
        key, figures = _row(analysis, one)
        analysis.candidates.update_or_create(level=one.level, **key, defaults=figures)
        if analysis.sensitivity[one.sign.kind] == one.level:
            finding, _ = analysis.findings.update_or_create(**key, defaults=figures)
            if analysis.current:
                incidents.link(finding, recomputed=one.end < seen_before_s)
    if analysis.revision:
        passed = Q(revision__lt=analysis.revision, raised_s__lte=analysis.interpreted_s)
        analysis.candidates.filter(passed).delete()
        incidents.drop(analysis.findings.filter(passed))


def _row(analysis: Analysis, raised: Raised) -> tuple[dict[str, Any], dict[str, Any]]:
    """What tells it from the analysis's others, and the rest."""
    sign = raised.sign
    facts = {
        name: round(value, 2) if isinstance(value, float) else value for name, value in sign.facts.items()
    }
    if thresholds := {name: round(limit, 2) for name, limit in sign.signals.items() if limit is not None}:
        facts["thresholds"] = thresholds
    if raised.start < 0:
        facts["began_s"] = round(raised.start, 4)
    zone, where = None, sign.where
    if sign.zone:
        [drawn] = (shape for shape in analysis.scene["zones"] if shape["id"] == sign.zone)
        xs, ys = zip(*drawn["points"], strict=True)
        zone, where = Zone.objects.filter(pk=sign.zone).first(), [min(xs), min(ys), max(xs), max(ys)]
        facts["zone"] = zone.name if zone else drawn["name"]
    start_s, raised_s, end_s = (round(max(t, 0), 4) for t in (raised.start, raised.raised, raised.end))
    key = {"revision": analysis.revision, "kind": sign.kind, "zone": zone, "raised_s": raised_s}
    return key | ({"variant": sign.variant} if sign.kind == Kind.FAULT else {}), {
        "start_s": start_s,
        "end_s": end_s,
        "variant": sign.variant,
        "severity": raised.severity,
        "confidence": round(raised.confidence, 3),
        "where": where and [round(share, 4) for share in where],
        "facts": facts,
        "signals": list(sign.signals),
    }


def apply_next_levels(job: Running, camera_id: int) -> bool:
    """Brings some analyses to the camera's present sensitivity, and returns whether any needed it."""
    levels = levels_of(camera_id)
    begun = Analysis.objects.filter(
        Q(current=True) | Q(frozen=False), camera=camera_id, interpreted_chunks__gt=0
    )
    # Those of the first release have no other levels stored, and need interpreting again.
    without_levels = begun.filter(sensitivity={}, frozen=False) if levels != NORMAL else begun.none()
    behind = begun.exclude(sensitivity={}).exclude(sensitivity=levels).order_by("-starts_at")
    if not (behind.exists() or without_levels.exists()):
        return False
    with job.commit():
        lock_camera(camera_id)
        wind_back(without_levels)
        chosen = list(behind.values_list("pk", flat=True)[:AT_ONCE])
        with_any = Analysis.objects.filter(
            pk__in=Candidate.objects.filter(analysis__in=chosen).values("analysis")
        )
        for analysis in with_any.defer("checkpoint").order_by("starts_at"):
            _apply(
                analysis,
                {kind: level for kind, level in levels.items() if level != analysis.sensitivity[kind]},
            )
        Analysis.objects.filter(pk__in=chosen).update(sensitivity=levels)
    return True


def _apply(analysis: Analysis, changed: dict[str, str]) -> None:
    former = analysis.findings.filter(kind__in=changed)
    shown = list(Incident.objects.filter(findings__in=former))
    former.delete()
    for candidate in analysis.candidates.filter(kind__in=changed):
        if candidate.level == changed[candidate.kind]:
            times = {name: getattr(candidate, name) for name in ("revision", "start_s", "raised_s", "end_s")}
            finding = analysis.findings.create(**times, **candidate.account)
            if analysis.current:
                incidents.link(finding, recomputed=True)
    incidents.settle(shown)
