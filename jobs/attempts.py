"""Runs a claimed job's handler, and records how it ended."""

import errno
import traceback
from collections.abc import Callable
from contextlib import suppress

from jobs import claims
from jobs.models import Job
from jobs.registry import handler_named
from jobs.running import Running, Superseded
from vision.errors import BadInput


def perform(job: Job, on_progress: Callable[[float], None] | None = None) -> None:
    """An error that fails the job is raised again, after it has been recorded."""
    running = Running(job, on_progress)
    try:
        handler_named(job.name).work(running)
    except Superseded:
        return
    except Exception as error:
        if not isinstance(error, BadInput):
            with suppress(Superseded):
                running.log(traceback.format_exc().rstrip())
        claims.fail(job, _explain(error))
        raise
    claims.finish(job)


def _explain(error: Exception) -> str:
    if isinstance(error, BadInput):
        return str(error)
    if isinstance(error, MemoryError):
        return "The worker ran out of memory."
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "The disk is full. Free some space, then retry."
    return f"Unexpected error ({type(error).__name__}). The job's log has the details."
