"""The Celery app. A message names no job: it tells one worker to look at its queue."""

from celery import Celery
from django.conf import settings

WAKE = "jobs.wake"

app = Celery("crowdlens", broker=settings.BROKER_URL, fixups=[])
app.conf.update(
    broker_transport_options={"polling_interval": 0.2, "connect_args": {"timeout": 30}},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)


def wake(queue: str) -> None:
    app.send_task(WAKE, args=[queue], queue=queue)
