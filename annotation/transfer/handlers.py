from annotation.transfer.models import EXPORT, IMPORT, PREVIEW
from jobs.registry import Queue, Running, handler


@handler(PREVIEW, queue=Queue.QUICK)
def preview(job: Running) -> None:
    from annotation.transfer.previewing import run_preview

    run_preview(job)


@handler(IMPORT, queue=Queue.ANALYSIS)
def import_labels(job: Running) -> None:
    from annotation.transfer.importing import run_import

    run_import(job)


@handler(EXPORT, queue=Queue.ANALYSIS)
def export_labels(job: Running) -> None:
    from annotation.transfer.exports import run_export

    run_export(job)
