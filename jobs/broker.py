"""The Celery app. A message names no job: it tells one worker to look at its queue."""

import fcntl

from celery import Celery
from django.conf import settings
from kombu.transport import sqlalchemy

from jobs.models import Queue

WAKE = "jobs.wake"

# The default is a second. As a transport option it would be passed on to SQLAlchemy, which rejects it.
sqlalchemy.Transport.polling_interval = 0.2

app = Celery("crowdlens", fixups=[])
app.conf.update(
    # Named one by one, because Celery lets another project's CELERY_BROKER_URL override `broker_url`.
    broker_read_url=settings.BROKER_URL,
    broker_write_url=settings.BROKER_URL,
    broker_transport_options={"connect_args": {"timeout": 30}},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
)


def wake(queue: str) -> None:
    app.send_task(WAKE, queue=queue)


def declare_queues() -> None:
    """Makes the broker's tables, which workers that start together would otherwise race to do."""
    lock_path = settings.HOME / "database" / "broker.lock"
    with lock_path.open("w") as lock, app.connection_for_write() as connection:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for queue in Queue.values:
            connection.default_channel.queue_declare(queue)


def forget_delivered() -> None:
    """The SQLAlchemy transport only hides a delivered message, so its table would grow for ever."""
    with app.connection_for_write() as connection:
        channel = connection.default_channel
        with channel.session as session:
            session.query(channel.message_cls).filter_by(visible=False).delete()
            session.commit()
