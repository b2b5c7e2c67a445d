"""How a run's model did."""

from statistics import fmean, stdev
from typing import Any

from training.registry.models import Evaluation
from training.runs.models import Run


def evaluations_of(run: Run) -> tuple[Evaluation | None, list[Evaluation]]:
    """On its test part: its own model's, and those of other models."""
    found = list(run.evaluations.select_related("model").order_by("pk"))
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
        {**score, "value": fmean(values), "deviation": stdev(values), "values": values}
        for score, values in measured
        if len(values) > 1
    ]
