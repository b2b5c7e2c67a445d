"""Runs a long job for a command, in a subprocess, so that the command can say so if that is killed."""

import os
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import transaction

from jobs import claims
from jobs.models import Job
from jobs.processes import Child
from jobs.runner import death_of
from jobs.submit import progress_bar
from jobs.sweep import requeue_silent
from vision.errors import BadInput

STANDARD_ERROR = 2  # What a library prints must not get into a command's JSON.


def attend(job: Job, on_log: Callable[[str], None]) -> Job:
    """Takes a job that this process has claimed, and returns it when it has ended, in whatever way."""
    child = Child("jobs.job_process", stdout=STANDARD_ERROR)
    try:
        with suppress(EOFError, ConnectionError):
            _follow(job, child, on_log)
    except KeyboardInterrupt:
        claims.cancel(job, "Cancelled from the command line.")
        raise
    finally:
        child.kill()
    claims.fail(job, death_of(child))  # This changes no job that has ended.
    job.refresh_from_db()
    return job


@transaction.atomic
def take_again(job: Job) -> None:
    """Claims a job that has stopped, to go on from its checkpoint."""
    requeue_silent()
    if _was_orphaned(job):
        claims.lose(job, "Its command was killed.")
    claims.retry(job, "Resumed from the command line.")
    job.refresh_from_db()
    if not claims.claim(job, Job.objects.all()):
        raise BadInput(f"{job} cannot be resumed: it is {job.state}.")


def _follow(job: Job, child: Child, on_log: Callable[[str], None]) -> None:
    heard = job.log.reverse().values_list("pk", flat=True).first() or 0
    child.line.send((job.pk, job.attempt))
    with progress_bar(job.title) as show_progress:
        ended = False
        while not ended:
            ended = child.line.poll(settings.JOB_HEARTBEAT.total_seconds())
            ended = ended or not (child.is_alive and claims.beat(job))
            for line in job.log.filter(pk__gt=heard):
                on_log(line.text)
                heard = line.pk
            if show_progress:
                show_progress(Job.objects.values_list("progress", flat=True).get(pk=job.pk))


def _was_orphaned(job: Job) -> bool:
    """Whether the process that ran it, on this machine, is gone."""
    pid = int(job.worker.rpartition(":")[2] or 0)
    if job.state != Job.State.RUNNING or job.worker != claims.worker_name(pid):
        return False
    try:
        os.kill(pid, 0)
    except OSError:
        return True
    return False
