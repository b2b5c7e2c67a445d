from annotation.datasets import work
from annotation.datasets.deleting import delete_in_batches
from annotation.datasets.duplicates import flag_near_duplicates
from annotation.history import recount
from jobs.registry import Queue, Running, handler

handler(work.DELETE, queue=Queue.QUICK)(delete_in_batches)


@handler(work.CUT_MOMENT, queue=Queue.QUICK)
def cut(job: Running) -> None:
    """`work.CUT` is handled in `training.improve`, which knows the models in use."""
    from annotation.datasets.cutting import cut_frames

    cut_frames(job)


@handler(work.ADD_STILLS, queue=Queue.ANALYSIS)
@handler(work.ADD_FEW_STILLS, queue=Queue.QUICK)
def add(job: Running) -> None:
    from annotation.datasets.stills import add_stills

    add_stills(job)


@handler(work.COMPARE, queue=Queue.QUICK)
def compare(job: Running) -> None:
    flag_near_duplicates(work.dataset_of(job))


@handler(work.RECOUNT, queue=Queue.QUICK)
def count_small_boxes(job: Running) -> None:
    recount(work.dataset_of(job))
