"""The jobs that work on a dataset. Each has the dataset's id in its arguments, as "dataset"."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from annotation.datasets.images import discard_images
from annotation.models import Dataset
from jobs.models import Job, JobQuerySet
from jobs.running import Running
from jobs.submit import enqueue
from vision.errors import BadInput

CUT = "cut frames"
CUT_MOMENT = "cut a moment"
ADD_STILLS = "add stills"
ADD_FEW_STILLS = "add a few stills"
COMPARE = "find near-duplicates"
RECOUNT = "recount small boxes"
DELETE = "delete frames"
NEWS_FOR, NEWS_AMONG = timedelta(minutes=1), 1000

Picked = dict[str, list[int]]  # frame numbers by recording id


def start(name: str, dataset: Dataset, title: str, by: User | None, url: str = "", **args: Any) -> Job:
    args = {"dataset": dataset.pk, **args}
    return enqueue(
        name, args, title=title, url=url or dataset.get_absolute_url(), by=by, key=f"{name} {dataset.pk}"
    )


def jobs_on(dataset: Dataset) -> JobQuerySet:
    return Job.objects.unfinished().filter(args__dataset=dataset.pk)


def just_ended(jobs: JobQuerySet) -> Job | None:
    """The latest of these jobs to fail or to cut frames, while its outcome is news."""
    news = Q(state=Job.State.FAILED) | Q(state=Job.State.DONE, name=CUT)
    latest = Job.objects.values("pk")[:NEWS_AMONG]
    return jobs.filter(news, pk__in=latest, finished_at__gt=timezone.now() - NEWS_FOR).defer("args").first()


def dataset_of(job: Running, pk: int = 0) -> Dataset:
    if dataset := Dataset.objects.filter(pk=pk or job.args["dataset"]).first():
        return dataset
    raise BadInput("The dataset has been deleted.")


@contextmanager
def adding(job: Running, images: list[str], checkpoint: Any = None, pk: int = 0) -> Iterator[set[str]]:
    """A transaction that adds frames. Of the stored `images`, only those put in its set outlast it.

    `pk` is the dataset's, for a job that works on several.
    """
    used: set[str] = set()
    try:
        with job.commit(checkpoint):
            Dataset.objects.select_for_update().filter(pk=dataset_of(job, pk).pk).get()
            yield used
    except BaseException:
        discard_images(images)
        raise
    discard_images(set(images) - used)
