"""Asks for pre-labels. The job is in `inference`, which knows the active model."""

from accounts.models import User
from annotation.models import Dataset
from jobs.models import Job
from jobs.submit import enqueue
from vision.errors import BadInput

PRELABEL = "prelabel"


def refuse_help(dataset: Dataset) -> None:
    if dataset.held_out:
        raise BadInput("These frames measure models, so they are labelled from nothing.")


def request_prelabels(dataset: Dataset, by: User | None) -> Job:
    refuse_help(dataset)
    return enqueue(
        PRELABEL,
        {"dataset": dataset.pk},
        title=f"Pre-label {dataset}",
        url=dataset.get_absolute_url(),
        by=by,
        key=f"prelabel-{dataset.pk}",
    )
