"""What the caption panels of the recording and incident pages show."""

from typing import Any

from django.urls import reverse

from accounts.models import User
from footage.models import Recording
from footage.roles import MANAGE
from inference.captioning.models import Caption
from inference.captioning.requests import analysis_showing
from inference.models import Incident

MAX_LISTED = 100


def recording_panel(recording: Recording, user: User) -> dict[str, Any]:
    found = recording.captions.of_standing().select_related("job", "judged_by").order_by("-pk")[:MAX_LISTED]
    captions = sorted(found, key=lambda caption: (caption.t, caption.pk))
    latest = recording.analyses.select_related("job").defer("checkpoint").first()
    analysing = bool(latest and latest.job and latest.job.is_unfinished)
    return {
        "recording": recording,
        "captions": captions,
        "url": reverse("captioning:recording", args=[recording.pk]),
        "ask_url": latest and reverse("captioning:api_moment", args=[recording.pk]),
        "analysing": analysing,
        "live": analysing or any(caption.is_awaited for caption in captions),
        "manages": user.has_role(*MANAGE),
    }


def incident_panel(incident: Incident, user: User) -> dict[str, Any]:
    captions = list(Caption.objects.filter(incident=incident).select_related("job", "judged_by"))
    can_ask = not captions and analysis_showing(incident)
    return {
        "captions": captions,
        "url": reverse("captioning:incident", args=[incident.pk]),
        "ask_url": can_ask and reverse("captioning:api_incident", args=[incident.pk]),
        "live": any(caption.is_awaited for caption in captions),
        "manages": user.has_role(*MANAGE),
    }
