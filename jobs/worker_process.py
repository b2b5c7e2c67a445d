"""The Celery worker of one queue."""

import os
import signal
import sys
import threading

import django

from jobs.processes import follow_parent


def main(queue: str) -> None:
    told_to_stop = threading.Event()
    follow_parent(on_gone=told_to_stop.set)
    django.setup()
    from jobs import broker
    from jobs.models import Queue
    from jobs.runner import Runner

    runner = Runner(Queue(queue))

    def stop_when_told() -> None:
        told_to_stop.wait()
        runner.stop()
        # Celery holds nothing worth closing: messages are acknowledged early, and rows are the truth.
        os._exit(0)

    signal.signal(signal.SIGTERM, lambda *_: told_to_stop.set())
    threading.Thread(target=stop_when_told, daemon=True).start()

    @broker.app.task(name=broker.WAKE)
    def wake() -> None:
        broker.forget_delivered()
        runner.drain()

    runner.drain()
    broker.app.WorkController(
        pool_cls="solo", concurrency=1, queues=[queue], without_gossip=True, without_heartbeat=True
    ).start()


if __name__ == "__main__":
    main(sys.argv[1])
