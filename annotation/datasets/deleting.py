"""Deleting frames and datasets, with their image files."""

import uuid
from collections.abc import Sequence

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from accounts import audit
from accounts.models import User
from annotation.datasets import uploads, work
from annotation.datasets.images import discard_images, folder_of
from annotation.models import Dataset, Frame
from footage.files import remove_folder
from jobs.claims import cancel
from jobs.models import Job
from jobs.running import Running
from jobs.submit import enqueue

BATCH = 500  # More than this is left to a job, which lets others write between its batches.


@transaction.atomic
def delete_frames(dataset: Dataset, frames: QuerySet[Frame], by: User) -> tuple[int, Job | None]:
    """How many frames go, and the job that removes them if they are not gone already."""
    ids = list(frames.filter(dataset=dataset).order_by("-pk").values_list("pk", flat=True))
    audit.record(by, "deleted frames", dataset, frames=len(ids))
    if len(ids) > BATCH:
        return len(ids), work.start(work.DELETE, dataset, f"Delete frames of {dataset}", by, frames=ids)
    remove_frames(ids)
    _compare_again(dataset, by)
    return len(ids), None


@transaction.atomic
def delete_dataset(dataset: Dataset, by: User) -> None:
    """It is gone from every page at once, and its name is free, also where a job has to finish the work."""
    count = dataset.frames.count()
    audit.record(by, "deleted dataset", dataset, frames=count)
    for job in work.jobs_on(dataset):
        cancel(job, "The dataset was deleted.")
    if count <= BATCH:
        remove_frames(list(dataset.frames.values_list("pk", flat=True)))
        _remove_emptied(dataset)
    else:
        Dataset.objects.filter(pk=dataset.pk).update(hidden=True, key=f"deleted {uuid.uuid4()}")
        enqueue(work.DELETE, {"dataset": dataset.pk}, title=f"Remove the frames of {dataset}", by=by)


def delete_in_batches(job: Running) -> None:
    """Removes the frames that the job lists or, with no list, the whole dataset."""
    discard_images(job.checkpoint or [])
    dataset = Dataset.with_hidden.filter(pk=job.args["dataset"]).first()
    if dataset is None:
        return
    ids = job.args.get("frames") or list(dataset.frames.order_by("-pk").values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        with job.commit(checkpoint=_images_of(batch)):
            remove_frames(batch)
        job.progress(start / len(ids))
    with job.commit():
        if "frames" in job.args:
            _compare_again(dataset, None)
        else:
            _remove_emptied(dataset)


def remove_frames(ids: Sequence[int]) -> None:
    """Their files go once the rows are surely gone."""
    for start in range(0, len(ids), BATCH):
        _remove(ids[start : start + BATCH])


@transaction.atomic
def _remove(ids: Sequence[int]) -> None:
    images = _images_of(ids)
    Frame.objects.filter(duplicate_of__in=ids).update(duplicate_of=None, compared=False)
    Frame.objects.filter(pk__in=ids).only("pk").delete()
    transaction.on_commit(lambda: discard_images(images), robust=True)


def _remove_emptied(dataset: Dataset) -> None:
    folder = folder_of(dataset.pk)
    for upload in dataset.still_uploads.all():
        uploads.discard_files(upload)
    for row in dataset.clip_imports.all():
        uploads.discard_files(row)
    dataset.delete()
    if default_storage.exists(folder):
        transaction.on_commit(lambda: remove_folder(folder), robust=True)


def _images_of(ids: Sequence[int]) -> list[str]:
    return list(Frame.objects.filter(pk__in=ids).values_list("image", flat=True))


def _compare_again(dataset: Dataset, by: User | None) -> None:
    """Near-duplicates of a deleted frame may still be near-duplicates of each other."""
    if dataset.frames.filter(compared=False).exclude(signature=b"").exists():
        work.start(work.COMPARE, dataset, f"Find near-duplicates in {dataset}", by)
