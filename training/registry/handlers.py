from jobs.registry import Queue, Running, handler
from training.registry import evaluating


# On the training queue, a comparison would wait for the hours that a run may take.
@handler(evaluating.EVALUATE, queue=Queue.ANALYSIS)
def evaluate(job: Running) -> None:
    evaluating.perform(job)
