from annotation.datasets import work
from jobs.registry import Queue, Running, handler
from training.improve.models import Improvement
from vision.errors import BadInput


@handler(work.CUT, queue=Queue.ANALYSIS)
def cut(job: Running) -> None:
    from training.improve.picking import cut_for_dataset

    cut_for_dataset(job)


@handler("improve.pick", queue=Queue.ANALYSIS)
def pick(job: Running) -> None:
    from training.improve import picking

    picking.pick(job, _improvement_of(job))


@handler("improve.fill", queue=Queue.QUICK)
def fill(job: Running) -> None:
    from training.improve import simulated

    simulated.fill(job, _improvement_of(job))


@handler("improve.measure", queue=Queue.ANALYSIS)
def measure(job: Running) -> None:
    from training.improve import accuracy

    accuracy.measure(job, _improvement_of(job))


def _improvement_of(job: Running) -> Improvement:
    if improvement := Improvement.objects.filter(camera=job.args["camera"]).first():
        return improvement
    raise BadInput("The camera has been deleted.")
