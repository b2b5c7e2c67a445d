from jobs.registry import Queue, Running, handler


@handler("train", queue=Queue.TRAINING)
def train(job: Running) -> None:
    from training.runs import training

    training.train(job)
