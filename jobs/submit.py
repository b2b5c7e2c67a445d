"""The ways to start a job: on a worker, or here and now."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import connection, transaction

from accounts.models import User
from jobs import claims
from jobs.attempts import perform
from jobs.models import Job
from jobs.registry import handler_named
from jobs.sweep import requeue_silent
from vision.errors import BadInput


@transaction.atomic
def enqueue(
    name: str, args: dict[str, Any], *, title: str, url: str = "", by: User | None = None, key: str = ""
) -> Job:
    """Queues a job, and wakes a worker when the caller's transaction commits.

    Jobs with one `key` run one at a time, in order. If the last of them is this same work and has not
    started, it is returned and nothing is added.
    """
    last = Job.objects.filter(key=key).unfinished().select_for_update().first() if key else None
    if last and (last.name, last.args, last.attempt) == (name, args, 0):
        return last
    job = _create(name, args, title, url, by, key)
    claims.wake_on_commit(job.queue)
    return job


@transaction.atomic
def take(name: str, args: dict[str, Any], *, title: str, url: str = "", by: User | None = None) -> Job:
    """Makes a job that no worker will see, for `jobs.attending.attend` to run."""
    job = _create(name, args, title, url, by, "")
    claims.claim(job, Job.objects.all())
    return job


def run_now(
    name: str, args: dict[str, Any], *, title: str, url: str = "", by: User | None = None, key: str = ""
) -> Job:
    """Runs a job in this process, after any running job with its key. Returns it done, or raises."""
    while True:
        # Made and claimed in one transaction, so that no worker ever sees it queued.
        with transaction.atomic():
            job = _create(name, args, title, url, by, key)
            if claims.claim(job, Job.objects.all()):
                break
            transaction.set_rollback(True)
        _wait_for_key(key)
    try:
        with _heartbeat(job), progress_bar(title) as show_progress:
            perform(job, show_progress)
    except KeyboardInterrupt:
        claims.cancel(job, "Cancelled from the command line.")
        raise
    finally:
        claims.wake_next(job)
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise BadInput(f"{title} was stopped from elsewhere: job {job.pk} is now {job.state}.")
    return job


def _create(name: str, args: dict[str, Any], title: str, url: str, by: User | None, key: str) -> Job:
    queue = handler_named(name).queue
    return Job.objects.create(name=name, args=args, queue=queue, title=title, url=url, created_by=by, key=key)


def _wait_for_key(key: str) -> None:
    if sys.stderr.isatty():
        print("Waiting for a job that is working on the same thing...", file=sys.stderr)
    while Job.objects.filter(key=key, state=Job.State.RUNNING).exists():
        time.sleep(settings.JOB_HEARTBEAT.total_seconds())
        # The job ahead may have died with no server running to notice.
        requeue_silent()


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    ended = threading.Event()

    def keep_beating() -> None:
        while not ended.wait(settings.JOB_HEARTBEAT.total_seconds()):
            claims.beat(job)
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=1)
        yield lambda share: bar.update(task, completed=share)
