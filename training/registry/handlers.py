from jobs.registry import Queue, Running, handler

EVALUATE = "registry.evaluate"
UPLOAD = "registry.upload"
REANALYSE = "registry.reanalyse"


# On the training queue, a comparison or an upload would wait for the hours that a run may take.
@handler(EVALUATE, queue=Queue.ANALYSIS)
def evaluate(job: Running) -> None:
    from training.registry import evaluating

    evaluating.perform(job)


@handler(UPLOAD, queue=Queue.ANALYSIS)
def upload(job: Running) -> None:
    from training.registry import uploading

    uploading.perform(job)


@handler(REANALYSE, queue=Queue.QUICK)
def reanalyse(job: Running) -> None:
    from training.registry import reanalysis

    reanalysis.perform(job)
