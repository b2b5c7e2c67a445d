"""How a run's model did."""

from statistics import fmean, stdev
from typing import Any

from django.db.models import Prefetch

from training.registry.models import Evaluation
from training.runs.models import Run, RunQuerySet


def with_scores(runs: RunQuerySet) -> RunQuerySet:
    return runs.prefetch_related(Prefetch("evaluations", Evaluation.objects.for_listing().order_by("pk")))


def headline(run: Run) -> dict[str, Any] | None:
    """The score by which its model is ranked, and the same score of the model that was in use."""
    own, others = evaluations_of(run)
    score = next((one for one in (own.scores if own else across_folds(run)) if one["decides"]), None)
    if score is None:
        return None
    rivals = [one for other in others for one in other.scores if one["key"] == score["key"]]
    return {"score": score, "rival": next(iter(rivals), None)}


def evaluations_of(run: Run) -> tuple[Evaluation | None, list[Evaluation]]:
    """On its test part: its own model's, and those of other models."""
    found = list(run.evaluations.all())
    own = next((one for one in found if one.model_id == run.model_id), None)
    return own, [one for one in found if one is not own]


def across_folds(run: Run) -> list[dict[str, Any]]:
    """Each score that two folds or more could measure, with its mean as the value."""
    by_key: dict[str, list[dict[str, Any]]] = {}
    for fold in run.folds:
        for score in fold["scores"]:
            by_key.setdefault(score["key"], []).append(score)
    measured = [(scores[0], [score["value"] for score in scores]) for scores in by_key.values()]
    return [
        {**score, "value": fmean(values), "spread": {**score, "value": stdev(values)}, "values": values}
        for score, values in measured
        if len(values) > 1
    ]


def cross_validation(run: Run) -> dict[str, dict[str, float]]:
    return {
        one["key"]: {"mean": one["value"], "deviation": one["spread"]["value"]} for one in across_folds(run)
    }
