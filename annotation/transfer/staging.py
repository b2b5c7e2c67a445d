"""New frames wait in a hidden dataset, so that an import is written in batches and appears in one step.

The dataset is named for the attempt that writes it, and so is the folder of its images. Whatever a killed
attempt leaves can therefore be found.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from annotation.datasets.deleting import remove_frames
from annotation.models import Dataset
from footage.files import remove_folder
from jobs.models import Job
from jobs.running import Running

PREFIX = "import-"


@contextmanager
def staging(job: Running, min_box_px: int, keep_size: bool) -> Iterator[Dataset]:
    """Unless the block shows the dataset or moves its frames out, nothing of it is left."""
    with job.commit():
        attempt = Job.objects.values_list("attempt", flat=True).get(pk=job.id)
        name = f"{PREFIX}{job.id}-{attempt}-{secrets.token_hex(4)}"
        hidden = Dataset(name=name, hidden=True, paused=True, min_box_px=min_box_px, keep_size=keep_size)
        hidden.save()
    try:
        yield hidden
    finally:
        _discard(name)


def folder_of(name: str) -> str:
    return f"frames/{name}"


def discard_abandoned() -> None:
    for name in Dataset.with_hidden.filter(hidden=True, key__startswith=PREFIX).values_list("key", flat=True):
        _, job, attempt, _ = name.split("-")
        if not Job.objects.filter(pk=job, attempt=attempt, state=Job.State.RUNNING).exists():
            _discard(name)


def _discard(name: str) -> None:
    # Asked afresh, since the attempt may have committed just before it ended.
    if hidden := Dataset.with_hidden.filter(hidden=True, key=name).first():
        with suppress(FileNotFoundError):  # It has no image yet, or the sweep is clearing it too.
            remove_folder(folder_of(name))
        remove_frames(list(hidden.frames.values_list("pk", flat=True)))
        hidden.delete()
