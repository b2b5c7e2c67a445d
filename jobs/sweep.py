"""Recovery: finds the jobs that a dead worker or a lost message has left behind."""

from django.conf import settings
from django.dispatch import Signal
from django.utils import timezone

from jobs import claims
from jobs.models import Job, Queue

# Sent every few seconds while workers run, for other apps' housekeeping.
swept = Signal()


def sweep() -> None:
    requeue_silent()
    resend_stale()
    swept.send_robust(sender=Job)


def requeue_silent() -> None:
    heard_by = timezone.now() - settings.JOB_LOST_AFTER
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=heard_by)
    for job in silent.all():
        claims.lose(job, "The worker stopped answering.", among=silent)


def requeue_from(worker_pid: int) -> None:
    """For a worker on this machine that is known to be dead, so that its job need not wait to be missed."""
    for job in Job.objects.filter(state=Job.State.RUNNING, worker=claims.worker_name(worker_pid)):
        claims.lose(job, "The worker died.")


def resend_stale() -> None:
    now = timezone.now()
    for queue in Queue.values:
        waiting = claims.startable().filter(queue=queue)
        # One message a queue is enough, as a worker that wakes goes on until its queue is empty.
        if waiting.filter(sent_at__lt=now - settings.JOB_RESEND_AFTER).exists():
            waiting.update(sent_at=now)
            claims.wake_on_commit(queue)
