"""The process in which a handler runs. Its worker sends (job, attempt), and hears back when it ends."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import django

from jobs.processes import follow_parent


def give_way() -> None:
    """Training takes what the portal and analysis leave, and is the first to go if memory runs out."""
    os.nice(10)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("500")


def main(queue: str = "") -> None:
    if queue == "training":
        give_way()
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
    main(*sys.argv[1:])
