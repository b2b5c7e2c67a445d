from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from django import template
from django.db.models import QuerySet

from accounts.models import User
from inference.models import Incident
from review.reports import words
from review.reports.figures import Level
from review.reports.models import Export
from review.reports.periods import CameraPeriod
from review.reports.scales import ticks

EXPORTS_SHOWN = 3

register = template.Library()
register.filter("span", words.length)
for wording in (words.number, words.percent, words.levels, words.flows):
    register.filter(wording)


@register.simple_tag
def exports_of(incident: Incident, user: User) -> QuerySet[Export]:
    return Export.objects.visible_to(user).filter(incident=incident).defer("files")[:EXPORTS_SHOWN]


@register.inclusion_tag("reports/parts/hours.html")
def hours_chart(camera: CameraPeriod, large: bool = False) -> dict[str, Any]:
    """One path for each colour, since a week of fifty cameras has thousands of bars."""
    scale, count = ticks(0, camera.whole.peak or 0), len(camera.hours)
    peaks, means, gaps = [], [], []
    for place, hour in enumerate(camera.hours):
        if (peak := hour.figures.peak) is not None:
            peaks.append(f"M{place}.1,0v{peak:.3g}h.8V0")
            means.append(f"M{place}.1,0v{hour.figures.mean:.3g}h.8V0")
        elif hour.figures.elapsed_s:
            gaps.append(f"M{place},0v{scale[-1]:g}h1V0")
    return {
        "large": large,
        "box": f"0 0 {count} {scale[-1]:g}",
        "paths": {"gaps": "".join(gaps), "peaks": "".join(peaks), "means": "".join(means)},
        "rules": [(f"{100 - 100 * level / scale[-1]:.1f}%", f"{level:g}") for level in scale],
        "marks": [(f"{100 * (place + 0.5) / count:.1f}%", label) for place, label in camera.period.marks],
    }


@register.inclusion_tag("reports/parts/levels.html")
def levels_bar(levels: Sequence[Level]) -> dict[str, Any]:
    starts = accumulate((level.share for level in levels), initial=0.0)
    parts = [
        (level.column, f"{start:.2%}", f"{level.share:.2%}")
        for level, start in zip(levels, starts, strict=False)
    ]
    return {"parts": parts, "text": words.levels(levels)}
