"""Each verdict on a fight is a labelled clip for the next model."""

from datetime import datetime, timedelta
from itertools import count
from typing import Any, Protocol

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from annotation.clips import work
from annotation.clips.cutting import SHORTEST_S, clip_of
from annotation.clips.models import Clip
from annotation.models import Dataset
from footage.models import Recording
from footage.names import name_key
from vision.video.limits import MAX_HOURS

VERDICTS = "Verdicts on fights"
LEAST_S, MOST_S = 2.4, 60.0


class Incident(Protocol):
    pk: Any
    camera_id: Any
    starts_at: Any
    ends_at: Any
    where: Any


@transaction.atomic
def label_incident(incident: Incident, fight: bool | None, by: User) -> Clip | None:
    """None for `fight` withdraws the verdict, and its clip. There is no clip where the footage is gone."""
    if fight is None:
        Clip.objects.filter(incident=incident.pk).delete()
        return None
    clip = Clip.objects.filter(incident=incident.pk).first() or _new_clip(incident)
    if clip is None:
        return None
    if clip.fight != fight:
        clip.fight, clip.spans, clip.labelled_by, clip.labelled_at = fight, [], by, timezone.now()
    clip.accepted = True
    clip.save()
    if not clip.file:
        work.prepare(clip.dataset, None, work.PREPARE_VERDICTS)
    return clip


def _new_clip(incident: Incident) -> Clip | None:
    # An alarm tells of the window before it, so a short one is made up from earlier footage.
    since: datetime = min(incident.starts_at, incident.ends_at - timedelta(seconds=LEAST_S))
    until: datetime = min(incident.ends_at, since + timedelta(seconds=MOST_S))
    near = Recording.objects.filter(
        camera=incident.camera_id, starts_at__range=(since - timedelta(hours=MAX_HOURS), until)
    )

    def shown(one: Recording) -> tuple[float, float]:
        start_s, end_s = ((moment - one.starts_at).total_seconds() for moment in (since, until))
        return max(start_s, 0), min(end_s, one.duration_s)

    recording = max(near, key=lambda one: shown(one)[1] - shown(one)[0], default=None)
    if recording is None or shown(recording)[1] - shown(recording)[0] < SHORTEST_S:
        return None
    facts = {"origin": Clip.Origin.VERDICT, "incident": incident.pk, "where": incident.where or None}
    return clip_of(recording, *shown(recording), dataset=_dataset(), **facts)


def _dataset() -> Dataset:
    """The one that holds earlier verdicts, whatever it is called by now."""
    if earlier := Clip.objects.filter(incident__isnull=False, dataset__hidden=False).last():
        return earlier.dataset
    for number in count(1):
        name = VERDICTS if number == 1 else f"{VERDICTS} {number}"
        new = {
            "name": name,
            "holds": Dataset.Holds.CLIPS,
            "description": "Incidents that someone has judged.",
        }
        dataset, _ = Dataset.with_hidden.get_or_create(key=name_key(name), defaults=new)
        if dataset.holds == Dataset.Holds.CLIPS:
            break
    return dataset
