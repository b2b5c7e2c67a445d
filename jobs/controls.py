"""What a person can do to a job."""

from django.db import transaction

from accounts.audit import record
from accounts.models import User
from jobs import claims
from jobs.models import Job
from vision.errors import BadInput


@transaction.atomic
def cancel_job(job: Job, by: User) -> None:
    if not claims.cancel(job, f"Cancelled by {by}."):
        raise BadInput("This job has already ended.")
    record(by, "cancelled job", job)


@transaction.atomic
def retry_job(job: Job, by: User) -> None:
    if not claims.retry(job, f"Queued again by {by}."):
        raise BadInput("Only a failed or cancelled job can be retried.")
    record(by, "retried job", job)
