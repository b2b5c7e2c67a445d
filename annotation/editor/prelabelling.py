"""Asks for pre-labels. The job is in `inference`, which knows the active model."""

from accounts.models import User
from annotation.models import Dataset
from jobs.models import Job
from jobs.submit import enqueue

PRELABEL = "prelabel"


def request_prelabels(dataset: Dataset, by: User | None) -> Job:
    return enqueue(
        PRELABEL,
        {"dataset": dataset.pk},
        title=f"Pre-label {dataset}",
        url=dataset.get_absolute_url(),
        by=by,
        key=f"prelabel-{dataset.pk}",
    )
