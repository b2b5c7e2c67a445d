"""Asking for clips of recordings. `preparing` cuts them."""

import math

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.clips import work
from annotation.clips.models import Clip
from annotation.models import Dataset
from footage.models import Recording
from vision.errors import BadInput

PIECE_S = 30  # an annotator watches one at a time
SHORTEST_S = 1.0
MAX_HOURS = 2


def clip_of(recording: Recording, start_s: float, end_s: float, **more: object) -> Clip:
    """Unsaved. Its group and name outlast the recording."""
    minutes, seconds = divmod(start_s, 60)
    return Clip(
        name=f"{recording.name} at {minutes:.0f}:{seconds:04.1f}",
        group=f"{recording.camera}, {recording.name[-120:]} ({recording.checksum[:8]})",
        camera=recording.camera,
        recording=recording,
        start_s=round(start_s, 3),
        duration_s=end_s - start_s,
        **more,
    )


@transaction.atomic
def request_clips(
    dataset: Dataset,
    recording: Recording,
    by: User,
    start_s: float = 0,
    end_s: float | None = None,
    fight: bool | None = None,
) -> list[Clip]:
    """A stretch of footage in pieces, less those that are there. Without a class they go to annotators."""
    end_s = recording.duration_s if end_s is None else min(end_s, recording.duration_s)
    if end_s - start_s < SHORTEST_S:
        raise BadInput(
            f"Choose {SHORTEST_S:g} s or more of the recording, which lasts {recording.duration_s:.1f} s."
        )
    if end_s - start_s > MAX_HOURS * 3600:
        raise BadInput(f"Choose up to {MAX_HOURS} hours at a time.")
    count = math.ceil((end_s - start_s) / PIECE_S)
    step_s = (end_s - start_s) / count
    held = list(dataset.clips.filter(recording=recording).values_list("start_s", "duration_s"))
    label = {} if fight is None else {"fight": fight, "accepted": True, "labelled_by": by}
    clips = [
        clip_of(recording, at_s, at_s + step_s, dataset=dataset, origin=Clip.Origin.FOOTAGE, **label)
        for at_s in (start_s + number * step_s for number in range(count))
        if not any(0 <= at_s + step_s / 2 - (first_s or 0) < lasts_s for first_s, lasts_s in held)
    ]
    if not clips:
        raise BadInput("The dataset has that stretch already.")
    for clip in clips:
        clip.save()
    audit.record(
        by, "added clips from a recording", dataset, recording=recording.pk, start_s=start_s, end_s=end_s
    )
    work.prepare(dataset, by)
    return clips
