import re
from datetime import datetime, timedelta

from django import template

from footage.models import Camera, Recording, local_text
from inference.models import Incident
from review.incidents.evidence import thumbnail_url
from review.sightings import tone

register = template.Library()
register.filter(thumbnail_url)
register.filter(tone)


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


@register.filter
def gist(sentence: str) -> str:
    """Without the kind, the camera and the time that open it, for where those are shown beside it."""
    return re.sub(r"^.*?, (\d\d:\d\d:\d\d|[\d:]+ into the recording)(: |\.$)", "", sentence)


@register.filter
def at_site(moment: datetime, camera: Camera) -> str:
    local = moment.astimezone(camera.site.zone)
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


@register.filter
def clock_at(moment: datetime, camera: Camera) -> str:
    return f"{moment.astimezone(camera.site.zone):%H:%M}"


@register.filter
def length_s(incident: Incident) -> float:
    return (incident.ends_at - incident.starts_at).total_seconds()
