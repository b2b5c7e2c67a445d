from datetime import timedelta

from django import template

from footage.models import Recording, local_text
from inference.models import Incident

register = template.Library()


@register.filter
def clock_in(t: float, recording: Recording) -> str:
    """The time of day at the site, or the time into the recording if its start is not known."""
    if not recording.time_known:
        return str(timedelta(seconds=int(t))).removeprefix("0:")
    return f"{(recording.starts_at + timedelta(seconds=t)).astimezone(recording.camera.site.zone):%H:%M:%S}"


@register.filter
def when(incident: Incident) -> str:
    recording = incident.analysis.recording if incident.analysis else None
    if recording and not recording.time_known:
        return f"{clock_in(incident.start_s or 0, recording)} into {recording}"
    return local_text(incident.starts_at, incident.camera.site.zone)
