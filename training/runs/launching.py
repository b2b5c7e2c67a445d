"""Starting and deleting runs."""

import shutil
from collections.abc import Callable
from dataclasses import asdict

from django.db import transaction

from accounts.audit import record
from accounts.models import User
from footage.files import check_room
from footage.names import tidy
from jobs.models import Job
from jobs.submit import enqueue
from training.registry.testsets import discard_if_unused
from training.runs.models import Run
from training.runs.orders import Order, check
from vision.errors import BadInput

TRAIN = "train"


def launch(order: Order, by: User | None, start: Callable[..., Job] = enqueue) -> Run:
    checked = check(order)
    check_room(sum(file.size for file in order.files.values()))
    with transaction.atomic():
        run = Run.objects.create(
            name=tidy(order.name),
            kind=order.kind,
            preset=checked.preset,
            parameters=checked.parameters,
            parents={name: model.pk for name, model in checked.parents.items()},
            datasets=[{"id": dataset.pk, "name": dataset.name} for dataset in order.datasets],
            selection=asdict(order.selection),
            seed=order.seed,
            device=order.device,
            compare=order.compare,
            camera=order.camera,
            created_by=by,
        )
        for name, file in order.files.items():
            run.file_of(name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with file, run.file_of(name).open("wb") as kept:
                kept.writelines(file.chunks())
        run.job = start(
            TRAIN,
            {"run": run.pk, "models": list(run.parents.values())},
            title=f"Train {run.name or run.kind} on {', '.join(run.dataset_names)}",
            url=run.get_absolute_url(),
            by=by,
        )
        run.save(update_fields=["job"])
        record(by, "started run", run, kind=run.kind, datasets=run.dataset_names)
    return run


@transaction.atomic
def delete_run(run: Run, by: User | None) -> None:
    """Its model stays, and so does its snapshot while a score refers to it."""
    if Job.objects.filter(pk=run.job_id or 0).unfinished().exists():
        raise BadInput(f"{run} has not ended. Cancel it first.")
    record(by, "deleted run", run, kind=run.kind)
    folder = run.folder
    Job.objects.filter(pk=run.job_id or 0).update(url="")
    if run.model:
        run.model.url = ""
        run.model.save(update_fields=["url"])
    run.delete()
    if run.snapshot:
        discard_if_unused(run.snapshot)
    transaction.on_commit(lambda: shutil.rmtree(folder, ignore_errors=True))
