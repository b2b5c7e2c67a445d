"""The captions that reports and results may hold."""

from collections.abc import Iterable
from typing import Any

from inference.captioning.models import Caption
from inference.models import Analysis, Incident


def accepted_captions(incidents: Iterable[Incident | int]) -> dict[int, Caption]:
    """By incident. Only what a manager has accepted or edited may enter a report."""
    vouched = Caption.objects.filter(incident__in=incidents, state__in=Caption.VOUCHED_FOR)
    return {one.incident_id: one for one in vouched.select_related("judged_by") if one.incident_id}


def captions_json(analysis: Analysis) -> list[dict[str, Any]]:
    if analysis.recording_id is None:
        return []
    shown = Caption.objects.of_standing().filter(recording=analysis.recording_id).exclude(text="")
    return [
        {
            "t": round(caption.t, 4),
            "text": caption.text,
            "incident": caption.incident_id,
            "confidence": caption.confidence,
            "by": caption.credit,
        }
        for caption in shown.select_related("judged_by").order_by("t", "pk")
    ]
