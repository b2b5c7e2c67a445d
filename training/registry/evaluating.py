"""Scoring models on a test set, and storing their reports."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import orjson
from django.db import transaction

from accounts.audit import record
from accounts.models import User
from annotation.models import Dataset
from footage.models import Camera
from jobs.models import Job
from jobs.registry import Running
from jobs.submit import enqueue, run_now
from training.registry import testsets
from training.registry.active import active_models
from training.registry.handlers import EVALUATE
from training.registry.models import Evaluation, Model
from training.registry.testsets import TestSet
from training.snapshots.materials import MATERIALS
from training.snapshots.models import Snapshot
from vision.errors import BadInput
from vision.kinds.table import kind_named

MAX_MODELS = 10
Progress = Callable[[float], None]


def evaluate(
    job: Running,
    model: Model,
    snapshot: Snapshot,
    progress: Progress | None = None,
    unseen_by: Sequence[Model] = (),
    by: User | None = None,
) -> Evaluation:
    """Scores a snapshot's test part, unless the model has been scored on those very items."""
    return score(job, model, testsets.of_snapshot(snapshot).unseen_by(unseen_by), progress, by)


def evaluate_rivals(
    job: Running, model: Model, snapshot: Snapshot, camera: Camera | int | None = None
) -> list[Evaluation]:
    """Scores the models that this one would replace on the same items."""
    return [evaluate(job, rival, snapshot) for rival in rivals_of(model, camera)]


def rivals_of(model: Model, camera: Camera | int | None = None) -> list[Model]:
    in_use = active_models(camera)
    rivals = (in_use[role] for role in kind_named(model.kind).roles if role in in_use and role in model.roles)
    return [rival for rival in dict.fromkeys(rivals) if rival != model]


def score(
    job: Running,
    model: Model,
    test: TestSet,
    progress: Progress | None = None,
    by: User | None = None,
    again: bool = False,
) -> Evaluation:
    if not test.items:
        raise BadInput(f"There is nothing in {test.title} to score {model} on.")
    identity: dict[str, Any] = {
        "model": model,
        "version": model.version,
        "test_key": testsets.key_of(test.items),
    }
    earlier = Evaluation.objects.filter(**identity).first()
    # The gallery of another dataset with the same content would open the wrong frames.
    if earlier and not again and earlier.snapshot.datasets == test.snapshot.datasets:
        return earlier
    report = kind_named(model.kind).evaluate(model.stored().load(), test.items, progress or (lambda _: None))
    details = orjson.loads(
        orjson.dumps(asdict(report), option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    )
    seen = testsets.seen_by([model], test.items)
    flagged = [{"id": item.id, "name": item.name} for item in test.items if item.checksum in seen]
    results = {
        "snapshot": test.snapshot,
        "test_set": test.title,
        "size": len(test.items),
        "left_out": sorted(test.left_out),
        "flagged": len(flagged),
        "flagged_items": flagged,
        "scores": [one for one in details.pop("scores") if one["value"] is not None],
        "details": details,
        "created_by": by,
    }
    with job.commit():
        evaluation, _ = Evaluation.objects.update_or_create(**identity, defaults=results)
        if earlier:
            testsets.discard_if_unused(earlier.snapshot)
    return evaluation


def request_evaluation(
    models: Sequence[Model],
    on: Sequence[Dataset] | Evaluation,
    by: User | None,
    whole: bool = False,
    unseen: bool = False,
) -> Job:
    """On datasets, or on the test set of an earlier evaluation."""
    return enqueue(EVALUATE, by=by, **_job(models, on, whole=whole, unseen=unseen, again=False))


def evaluate_now(model: Model, datasets: Sequence[Dataset], whole: bool, unseen: bool) -> Evaluation:
    job = run_now(EVALUATE, **_job([model], datasets, whole=whole, unseen=unseen, again=True))
    assert job.checkpoint
    return Evaluation.objects.get(pk=job.checkpoint["evaluations"][0])


def perform(job: Running) -> None:
    args = job.args
    models = _all_of(Model, args["models"])
    by = Job.objects.get(pk=job.id).created_by
    if "evaluation" in args:
        test = testsets.of_evaluation(*_all_of(Evaluation, [args["evaluation"]]))
        test = test.unseen_by(models if args["unseen"] else [])
    else:
        datasets = _all_of(Dataset, args["datasets"])
        test = testsets.of_datasets(datasets, models, job.commit, args["whole"], args["unseen"])
    made: list[int] = []
    try:
        for model in models:
            job.log(f"Scoring {model} on {test.title}.")
            scored = score(
                job,
                model,
                test,
                lambda share: job.progress((len(made) + share) / len(models)),
                by,
                args["again"],
            )
            made.append(scored.pk)
    finally:
        if "datasets" in args:
            testsets.discard_if_unused(test.snapshot)
    with job.commit(checkpoint={"evaluations": made}):
        Job.objects.filter(pk=job.id).update(url=comparison_path(made))


@transaction.atomic
def delete_evaluation(evaluation: Evaluation, by: User | None) -> None:
    record(by, "deleted evaluation", evaluation)
    evaluation.delete()
    testsets.discard_if_unused(evaluation.snapshot)


def comparison_path(evaluations: Sequence[int]) -> str:
    return "/models/compare/?" + "&".join(f"evaluation={pk}" for pk in evaluations)


def _job(models: Sequence[Model], on: Sequence[Dataset] | Evaluation, **options: bool) -> dict[str, Any]:
    models = list(dict.fromkeys(models))
    if not 0 < len(models) <= MAX_MODELS:
        raise BadInput(f"Choose from 1 to {MAX_MODELS} models.")
    source: dict[str, Any]
    if isinstance(on, Evaluation):
        testsets.material_of([*models, on.model])
        source, name = {"evaluation": on.pk}, str(on.snapshot)
    else:
        holds = MATERIALS[testsets.material_of(models)].holds
        for dataset in on:
            dataset.check_holds(holds)
        source, name = {"datasets": [dataset.pk for dataset in on]}, ", ".join(map(str, on))
    return {
        "args": {"models": [model.pk for model in models], **source, **options},
        "title": f"Evaluate {', '.join(map(str, models))} on {name}",
        "key": f"evaluate:{models[0].pk}",
    }


def _all_of(table: Any, ids: list[int]) -> list[Any]:
    found = table.objects.in_bulk(ids)
    if len(found) < len(ids):
        raise BadInput(f"A {table._meta.verbose_name} was deleted before this could start. Choose again.")
    return [found[pk] for pk in ids]
