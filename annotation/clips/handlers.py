from annotation.clips import work
from jobs.registry import Queue, Running, handler


@handler(work.IMPORT, queue=Queue.ANALYSIS)
def import_clips(job: Running) -> None:
    from annotation.clips.importing import run_import

    run_import(job)


@handler(work.PREPARE, queue=Queue.ANALYSIS)
@handler(work.PREPARE_VERDICTS, queue=Queue.QUICK)
def prepare_clips(job: Running) -> None:
    from annotation.clips.preparing import prepare

    prepare(job)
