"""Keeps one worker alive for each queue, and sweeps."""

import logging
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.conf import settings

from jobs import broker
from jobs.gpu import describe_gpu
from jobs.processes import Child
from jobs.sweep import requeue_from, sweep

logger = logging.getLogger(__name__)

SHUTDOWN_S = 15


@contextmanager
def workers(queues: Sequence[str]) -> Iterator[None]:
    """Runs workers for as long as the block does. Jobs still running at its end go back in their queues."""
    broker.declare_queues()
    children = {queue: _start(queue) for queue in queues}
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep, args=(children, stopping), daemon=True)
    keeper.start()
    threading.Thread(target=_announce, args=(list(children),), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
        for child in children.values():
            child.line.close()
        for child in children.values():
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(SHUTDOWN_S)
            child.kill()


def _start(queue: str) -> Child:
    return Child("jobs.worker_process", queue)


def _announce(queues: Sequence[str]) -> None:
    print(f"Workers: {', '.join(queues)}. {describe_gpu()}", flush=True)


def _keep(children: dict[str, Child], stopping: threading.Event) -> None:
    while not stopping.wait(settings.JOB_SWEEP_EVERY.total_seconds()):
        try:
            for queue, child in children.items():
                if not child.is_alive:
                    logger.warning(
                        "The %s worker ended (%s). Starting another.", queue, child.process.returncode
                    )
                    child.line.close()
                    children[queue] = _start(queue)
                    requeue_from(child.process.pid)
            sweep()
        except Exception:
            logger.exception("The sweep failed, and will be tried again.")
