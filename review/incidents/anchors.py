"""Keeps an incident that was added by hand on the footage in which it was seen."""

from datetime import timedelta

from footage.models import Recording
from inference.models import Incident
from review.incidents.models import Anchor
from review.playing import footage_at


def anchor(incident: Incident) -> None:
    if found := footage_at(incident.camera_id, incident.starts_at, incident.ends_at):
        start_s = (incident.starts_at - found[0].starts_at).total_seconds()
        Anchor.objects.create(incident=incident, recording=found[0], start_s=start_s)


def follow_recording(recording: Recording) -> None:
    for held in recording.anchors.select_related("incident__camera__site"):
        incident = held.incident
        length = incident.ends_at - incident.starts_at
        incident.starts_at = incident.raised_at = recording.starts_at + timedelta(seconds=held.start_s)
        incident.ends_at = incident.starts_at + length
        incident.retell()
        incident.save()
