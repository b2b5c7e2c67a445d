"""Asking for frames from recordings. `cutting` does the work."""

import math
from collections.abc import Sequence

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.datasets import work
from annotation.datasets.editing import save_dataset
from annotation.models import Dataset
from footage.models import Recording
from footage.names import name_key
from jobs.models import Job
from vision.errors import BadInput

MAX_RECORDINGS = 1000
MAX_FRAMES = 100_000
MAX_USEFUL = 2000
STEP_RANGE_S = (0.001, 86_400)
MOMENTS = "Sent from review"


@transaction.atomic
def request_frames(
    dataset: Dataset,
    recordings: Sequence[Recording],
    by: User,
    every_s: float | None = None,
    most_useful: int | None = None,
    split: str = "",
) -> Job:
    if (every_s is None) == (most_useful is None):
        raise BadInput("Give either the seconds between frames or the number of most useful frames.")
    ids = sorted({recording.pk for recording in recordings})
    if not 0 < len(ids) <= MAX_RECORDINGS:
        raise BadInput(f"Choose from 1 to {MAX_RECORDINGS:,} recordings.")
    if every_s:
        count = sum(min(math.ceil(each.duration_s / every_s), each.frame_count) for each in set(recordings))
        if count > MAX_FRAMES:
            raise BadInput(f"That would be {count:,} frames. The limit is {MAX_FRAMES:,} at a time.")
    how = {"every_s": every_s} if every_s else {"most_useful": most_useful}
    audit.record(by, "added frames from recordings", dataset, recordings=ids, **how)
    source = recordings[0].name if len(ids) == 1 else f"{len(ids)} recordings"
    return work.start(
        work.CUT, dataset, f"Add frames of {source} to {dataset}", by, recordings=ids, split=split, **how
    )


@transaction.atomic
def send_moment(recording: Recording, t: float, by: User, dataset: Dataset | None = None) -> Job:
    """With no dataset it goes to the one called MOMENTS, which is made when it is first needed."""
    if t > recording.duration_s + 0.001:
        raise BadInput(f"The recording ends at {recording.duration_s:g} s.")
    dataset = (
        dataset
        or Dataset.objects.filter(key=name_key(MOMENTS)).first()
        or save_dataset(Dataset(name=MOMENTS), by)
    )
    dataset.check_holds(Dataset.Holds.FRAMES)
    audit.record(by, "sent a moment to labelling", recording, dataset=dataset.name, t=t)
    title = f"Add the frame at {t:.1f} s of {recording} to {dataset}"
    return work.start(work.CUT_MOMENT, dataset, title, by, recordings=[recording.pk], at_s=t)
