from time import monotonic

from jobs.registry import Queue, Running, handler
from review.incidents.thumbnails import MAKE, lacking, thumbnail_of

TURN_S = 5


@handler(MAKE, queue=Queue.QUICK)
def make_thumbnails(job: Running) -> None:
    """Newest first, for one short turn on a queue that others wait on. The sweep asks for the rest."""
    started_s = monotonic()
    while (spent := (monotonic() - started_s) / TURN_S) < 1 and (incident := lacking().first()):
        thumbnail_of(incident)
        job.progress(spent)
