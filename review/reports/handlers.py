from jobs.registry import Queue, Running, handler
from review.reports.models import BUILD, BUILD_SHORT


@handler(BUILD, queue=Queue.ANALYSIS)
@handler(BUILD_SHORT, queue=Queue.QUICK)
def export(job: Running) -> None:
    from review.reports.building import build

    build(job)
