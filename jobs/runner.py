"""Takes one queue's jobs in turn, runs each in a subprocess, and keeps its heartbeat."""

import signal
import threading
from contextlib import suppress

from django.conf import settings

from jobs import claims
from jobs.models import Job, Queue
from jobs.processes import Child

# A job that has just finished or been cancelled has this long to tidy up.
GRACE_S = 2


class Runner:
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self._child: Child | None = None
        self._stopping = threading.Event()
        self._busy = threading.Lock()

    def drain(self) -> None:
        with self._busy:
            while not self._stopping.is_set():
                job = claims.startable().filter(queue=self.queue).first()
                if job is None:
                    return
                if claims.claim(job, among=claims.startable()):
                    self._run(job)
                    claims.wake_next(job)

    def stop(self) -> None:
        """Called from another thread. Returns once any running job is back in the queue."""
        self._stopping.set()
        with self._busy:
            if self._child:
                self._child.kill()

    def _run(self, job: Job) -> None:
        if not (self._child and self._child.is_alive):
            self._child = Child("jobs.job_process", self.queue)
        child = self._child
        ended = False
        try:
            ended = self._watch(job, child)
        finally:
            # Short jobs share a process, so that they do not each pay for imports and models.
            if not (ended and self.queue == Queue.QUICK):
                child.kill()
        # A service manager signals every process at once, and the job's may be the first to go.
        if child.process.returncode == -signal.SIGTERM:
            self._stopping.wait(settings.JOB_HEARTBEAT.total_seconds())
        # Neither call changes a job that has finished, failed or been cancelled.
        if self._stopping.is_set():
            claims.hand_back(job)
        else:
            claims.lose(job, "The job could not record its result." if ended else death_of(child))

    def _watch(self, job: Job, child: Child) -> bool:
        """Waits, and returns whether the handler came to its end."""
        with suppress(EOFError, ConnectionError):
            child.line.send((job.pk, job.attempt))
            while not child.line.poll(settings.JOB_HEARTBEAT.total_seconds()):
                if self._stopping.is_set() or not child.is_alive:
                    return False
                if not claims.beat(job) and not child.line.poll(GRACE_S):
                    return False
            child.line.recv()
            return True
        return False


def death_of(child: Child) -> str:
    code = child.process.returncode
    if code == -signal.SIGKILL:
        return "The job's process was killed, perhaps for want of memory."
    cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
    return f"The job's process died ({cause})."
