"""What there is to look at for one incident: its clip, its place and its signals."""

import json
from datetime import datetime, timedelta
from typing import Any

from django.urls import reverse

from inference.models import Incident
from inference.series import Series, signals_of

LEAD_IN = timedelta(seconds=5)
TAIL = timedelta(seconds=5)


def clip_span(incident: Incident) -> tuple[datetime, datetime]:
    return incident.starts_at - LEAD_IN, incident.ends_at + TAIL


def thumbnail_url(incident: Incident) -> str | None:
    """None where it is known that there is no picture. One that is not yet made is made when asked for."""
    made = getattr(incident, "thumbnail", None)
    return None if made and not made.image else reverse("incidents:api_thumbnail", args=[incident.pk])


def clip_of(incident: Incident) -> dict[str, Any]:
    """As static/js/review/types.js describes it."""
    since, until = clip_span(incident)
    analysis, zone = incident.analysis, incident.zone
    return {
        "camera": {"id": incident.camera_id, "name": incident.camera.name},
        "timeZone": incident.camera.site.time_zone,
        "countsFrom": analysis.starts_at.timestamp() if analysis and not analysis.time_known else None,
        "span": [since.timestamp(), until.timestamp()],
        "subject": {
            "span": [incident.starts_at.timestamp(), incident.ends_at.timestamp()],
            "recording": analysis and analysis.recording_id,
            "where": incident.where,
            "zone": zone and {"name": zone.name, "points": zone.points},
            "poster": thumbnail_url(incident),
        },
    }


def plots_of(incident: Incident) -> list[str]:
    """For static/js/plot.js. An incident added by hand was raised by nothing, and has none."""
    return [json.dumps(_plot(incident, series)) for series in signals_of(incident)]


def _plot(incident: Incident, series: Series) -> dict[str, Any]:
    length_s = (incident.ends_at - incident.starts_at).total_seconds()
    unit, unit_s = ("Minutes", 60) if length_s > 300 else ("Seconds", 1)
    marks: list[dict[str, Any]] = [{"x": 0, "text": "Start"}, {"x": length_s / unit_s, "text": ""}]
    if series.threshold is not None:
        marks.append({"y": series.threshold, "text": "Threshold"})
    highest = max(series.threshold or 0, *(value or 0 for value in series.values))
    points = [[t / unit_s, value] for t, value in zip(series.t, series.values, strict=True)]
    return {
        "title": series.title,
        "x": f"{unit} from its start",
        "y": series.unit,
        "series": [{"name": series.title, "points": points}],
        "y_range": [0, 1.1 * highest or 1],
        "marks": marks,
    }
