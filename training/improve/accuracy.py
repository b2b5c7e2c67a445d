"""How well the counter that a camera uses now is known to count there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from footage.models import Camera
from jobs.running import Running
from training.improve.models import Improvement
from training.registry.active import active_models
from training.registry.models import Activation, Evaluation, Model
from training.runs.models import Run
from vision.errors import BadInput
from vision.kinds.roles import Material, Role

SHORT_FOOTAGE_S = 600


@dataclass(frozen=True)
class Accuracy:
    model: Model
    evaluation: Evaluation | None = None
    improvement: Improvement | None = None

    @cached_property
    def levels(self) -> list[dict[str, Any]]:
        return levels_of(self.evaluation) if self.evaluation else []

    @property
    def densest(self) -> int | None:
        return max((level["densest"] for level in self.levels), default=None)

    @property
    def from_short_footage(self) -> bool:
        return bool(self.improvement and 0 < self.improvement.footage_s < SHORT_FOOTAGE_S)


def accuracy_of(camera: Camera) -> Accuracy:
    return overview([camera])[camera]


def overview(cameras: Sequence[Camera]) -> dict[Camera, Accuracy]:
    shared = active_models()[Role.COUNTER]
    current = Activation.objects.filter(camera__in=cameras, role=Role.COUNTER, state=Activation.State.CURRENT)
    own = {one.camera_id: one.model for one in current.select_related("model")}
    improvements = Improvement.objects.in_bulk([camera.pk for camera in cameras])
    measured = _measured(list(improvements)) if improvements else {}
    found = {}
    for camera in cameras:
        model = own.get(camera.pk) or shared
        found[camera] = Accuracy(model, measured.get((camera.pk, model.pk)), improvements.get(camera.pk))
    return found


def levels_of(evaluation: Evaluation) -> list[dict[str, Any]]:
    return [
        {**level, "name": _name(level["low"], level["high"])}
        for level in evaluation.details["facts"]["levels"]
    ]


def side_by_side(evaluations: Sequence[Evaluation]) -> list[tuple[dict[str, Any], ...]]:
    """A row for each crowd level, and one for all. They share their frames, and so their levels."""
    return list(
        zip(
            *([*levels_of(one), {"name": "All", "frames": one.size, **one.values}] for one in evaluations),
            strict=True,
        )
    )


def measure(job: Running, improvement: Improvement) -> None:
    from training.registry import evaluating
    from training.registry.testsets import discard_if_unused
    from training.snapshots import freezing, planning
    from training.snapshots.selection import Selection

    model = Model.objects.filter(pk__in=job.args["models"]).first()
    if model is None or improvement.held_out is None:
        raise BadInput("The model or the held-out frames were deleted before this could start.")
    selection = Selection(whole=True, unreviewed=job.args["unreviewed"])
    snapshot = freezing.freeze(planning.plan([improvement.held_out], Material.PEOPLE, selection), job.commit)
    try:
        evaluation = evaluating.evaluate(job, model, snapshot, job.progress)
    finally:
        discard_if_unused(snapshot)
    if evaluation.flagged:
        raise BadInput(
            f"{model} was trained on {evaluation.flagged} of the held-out frames, so they cannot measure it."
        )
    with job.commit():
        improvement.evaluations.add(evaluation)


def _measured(cameras: list[int]) -> dict[tuple[int, int], Evaluation]:
    """The latest fair evaluation of each camera and model."""
    of_runs = Run.objects.filter(improvements__in=cameras).values_list("improvements", "evaluations")
    alone = Improvement.objects.filter(pk__in=cameras).values_list("pk", "evaluations")
    pairs = [*of_runs, *alone]
    fair = (
        Evaluation.objects.current().filter(flagged=0).defer("details").in_bulk([pk for _, pk in pairs if pk])
    )
    latest_last = sorted((pair for pair in pairs if pair[1] in fair), key=lambda pair: pair[1])
    return {(camera, fair[pk].model_id): fair[pk] for camera, pk in latest_last}


def _name(low: int, high: int | None) -> str:
    return f"Over {low - 1}" if high is None else f"{low} to {high}"
