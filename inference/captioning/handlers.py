from inference.captioning.judging import LABEL, keep_as_label
from inference.captioning.requests import WRITE, WRITE_LATER
from jobs.registry import Queue, Running, handler


@handler(WRITE, queue=Queue.QUICK)
@handler(WRITE_LATER, queue=Queue.ANALYSIS)
def write(job: Running) -> None:
    from inference.captioning.writing import write_requested

    write_requested(job)


handler(LABEL, queue=Queue.QUICK)(keep_as_label)
