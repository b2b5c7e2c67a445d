from inference.captioning.models import LABEL, WRITE, WRITE_LATER
from jobs.registry import Queue, Running, handler


@handler(WRITE, queue=Queue.QUICK)
@handler(WRITE_LATER, queue=Queue.ANALYSIS)
def write(job: Running) -> None:
    from inference.captioning.writing import write_requested

    write_requested(job)


@handler(LABEL, queue=Queue.QUICK)
def label(job: Running) -> None:
    from inference.captioning.judging import keep_as_label

    keep_as_label(job)
