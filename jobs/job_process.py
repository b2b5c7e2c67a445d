"""The process in which a handler runs. Its worker sends (job, attempt), and hears back when it ends."""

import os
import signal
from contextlib import suppress
from queue import SimpleQueue

import django

from jobs.processes import follow_parent


def main() -> None:
    orders: SimpleQueue[tuple[int, int]] = SimpleQueue()
    worker = follow_parent(on_gone=lambda: os.killpg(os.getpid(), signal.SIGKILL), on_message=orders.put)
    django.setup()
    from jobs.attempts import perform
    from jobs.models import Job

    while True:
        job_id, attempt = orders.get()
        if job := Job.objects.filter(pk=job_id, attempt=attempt, state=Job.State.RUNNING).first():
            # The error is in the job's row and log.
            with suppress(Exception):
                perform(job)
        worker.send("ended")


if __name__ == "__main__":
    main()
