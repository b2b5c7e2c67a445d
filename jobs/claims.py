"""Every change of a job's state. Each is one conditional UPDATE, so of two rivals only one succeeds."""

import os
import socket

from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from jobs.models import Job, JobQuerySet, LogLine

MAX_LOSSES = 3


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def owned(job: Job) -> JobQuerySet:
    """The job's row, for as long as this attempt owns it."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)


def startable() -> JobQuerySet:
    """Queued jobs, oldest first, that are not behind another with their key."""
    ahead = Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, pk__lt=OuterRef("pk"))
    blocked = Exists(Job.objects.filter(ahead, key=OuterRef("key")))
    return Job.objects.filter(Q(key="") | ~blocked, state=Job.State.QUEUED).order_by("pk")


def claim(job: Job, among: JobQuerySet) -> bool:
    """Starts the next attempt, if the job is still among these and nobody else has started it."""
    now = timezone.now()
    try:
        with transaction.atomic():
            won = among.filter(pk=job.pk, attempt=job.attempt, state=Job.State.QUEUED).update(
                state=Job.State.RUNNING,
                attempt=F("attempt") + 1,
                worker=worker_name(os.getpid()),
                started_at=now,
                heartbeat_at=now,
                expected_at=None,
            )
            if won:
                job.refresh_from_db()
    except IntegrityError:
        # Another job with this key is running.
        return False
    return bool(won)


def beat(job: Job) -> bool:
    """Says that the attempt is alive, and returns whether it still owns the job."""
    try:
        return bool(owned(job).update(heartbeat_at=timezone.now()))
    except OperationalError:
        # The job's own long commit may be what holds the database, and that is no reason to end it.
        return True


def finish(job: Job) -> bool:
    return _end(job, owned(job), Job.State.DONE, "Finished.", progress=1)


def fail(job: Job, message: str) -> bool:
    return _end(job, owned(job), Job.State.FAILED, f"Failed: {message}", message=message)


def cancel(job: Job, note: str = "Cancelled.") -> bool:
    """A queued job never starts. A running one can write nothing more, and its worker ends it."""
    cancelled = _end(job, Job.objects.filter(pk=job.pk).unfinished(), Job.State.CANCELLED, note)
    wake_next(job)
    return cancelled


def retry(job: Job, note: str = "Queued again.") -> bool:
    """Queues a failed or cancelled job again, to go on from its checkpoint."""
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    return _requeue(job, ended, note, losses=0, message="", finished_at=None)


def hand_back(job: Job) -> bool:
    """Requeues a job whose worker is shutting down, which does not count against the job."""
    return _requeue(job, owned(job), "The worker was stopped. The job will go on from its checkpoint.")


@transaction.atomic
def lose(job: Job, cause: str, among: JobQuerySet | None = None) -> bool:
    """Requeues an attempt that died, unless the job keeps dying without getting any further."""
    row = owned(job) if among is None else owned(job) & among
    note = f"{cause} The job will go on from its checkpoint."
    if _requeue(job, row.filter(losses__lt=MAX_LOSSES - 1), note, losses=F("losses") + 1):
        return True
    message = f"{cause} That makes {MAX_LOSSES} times in a row, so the job was given up."
    return _end(job, row, Job.State.FAILED, f"Failed: {message}", message=message)


def wake_next(job: Job) -> None:
    """Sends for the job that was waiting for this one's key. The job's own process may not live to do it."""
    if job.key and (following := startable().filter(key=job.key).first()):
        wake_on_commit(following.queue)


def wake_on_commit(queue: str) -> None:
    def send() -> None:
        from jobs.broker import wake

        wake(queue)

    # If the broker is down, the job is safe in its row and the sweep sends for it again.
    transaction.on_commit(send, robust=True)


@transaction.atomic
def _requeue(job: Job, row: JobQuerySet, note: str, **fields: object) -> bool:
    if not row.update(state=Job.State.QUEUED, sent_at=timezone.now(), **fields):
        return False
    LogLine.objects.create(job=job, text=note)
    wake_on_commit(job.queue)
    return True


@transaction.atomic
def _end(job: Job, row: JobQuerySet, state: Job.State, note: str, **fields: object) -> bool:
    if not row.update(state=state, finished_at=timezone.now(), **fields):
        return False
    LogLine.objects.create(job=job, text=note)
    return True
