"""Where one recording follows another, interpreting goes on from the state that the earlier one ended in."""

from collections.abc import Iterable
from datetime import date, timedelta

from django.db.models import F, QuerySet

from footage.scene import effect_of
from inference.models import Analysis

OVERLAP, BREAK = timedelta(seconds=2), timedelta(seconds=30)
# Each day begins afresh, so that a change never has to work through more than a day to reach any footage.
DAY_STARTS = timedelta(hours=3)


def preceding(analysis: Analysis) -> Analysis | None:
    if not analysis.time_known:
        return None
    near = Analysis.objects.filter(
        camera=analysis.camera_id,
        current=True,
        ends_at__range=(analysis.starts_at - BREAK, analysis.starts_at + OVERLAP),
        starts_at__lt=analysis.starts_at,
    )
    for before in near.select_related("recording").order_by("-ends_at", "-pk"):
        before.camera = analysis.camera
        if before.time_known and _day(before) == _day(analysis):
            return before
    return None


def going_on_from(before: Analysis | None, analysis: Analysis) -> str:
    """Names the state that an analysis should begin in. It is empty for a fresh start."""

    def view(one: Analysis) -> tuple[object, ...]:
        return one.width, one.height, effect_of(one.scene), one.own_lines

    if before and before.complete and before.sensitivity and view(before) == view(analysis):
        return f"{before.pk}.{before.revision}+{later_s(before, analysis):.3f}"
    return ""


def later_s(before: Analysis, analysis: Analysis) -> float:
    """Names give whole seconds, so recordings that merely touch may seem to overlap."""
    return max((analysis.starts_at - before.starts_at).total_seconds(), before.duration_s)


def first_of_run(analysis: Analysis) -> Analysis:
    """The earliest analysis that this one has to wait for."""
    while (before := preceding(analysis)) and Analysis.objects.due().filter(pk=before.pk).exists():
        analysis = before
    return analysis


def following(analysis: Analysis) -> QuerySet[Analysis]:
    span = analysis.ends_at - OVERLAP, analysis.ends_at + BREAK
    return Analysis.objects.filter(camera=analysis.camera_id, ends_at__gte=span[0], starts_at__range=span)


def realign(analyses: Iterable[Analysis]) -> bool:
    """Winds back those that began in another state than they now should, and says whether there were any."""
    stale = []
    for analysis in analyses:
        if analysis.interpreted_chunks and analysis.sensitivity and not analysis.frozen:
            before = preceding(analysis)
            settled = before is None or before.complete
            stale += [analysis.pk] * (settled and analysis.follows != going_on_from(before, analysis))
    return bool(stale and wind_back(Analysis.objects.filter(pk__in=stale)))


def wind_back(analyses: QuerySet[Analysis], **changes: object) -> int:
    return analyses.filter(frozen=False).update(
        revision=F("revision") + 1, interpreted_chunks=0, complete=False, checkpoint={}, **changes
    )


def _day(analysis: Analysis) -> date:
    return (analysis.starts_at.astimezone(analysis.camera.site.zone) - DAY_STARTS).date()
