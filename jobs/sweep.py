"""Recovery: finds the jobs that a dead worker or a lost message has left behind."""

from django.conf import settings
from django.utils import timezone

from jobs import claims
from jobs.models import Job


def requeue_silent() -> None:
    silent = Job.objects.filter(
        state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - settings.JOB_LOST_AFTER
    )
    for job in silent.all():
        claims.lose(job, "The worker stopped answering.", among=silent)
