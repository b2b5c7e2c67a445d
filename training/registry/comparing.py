"""Evaluations laid out side by side, and the gallery of one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from annotation.models import Frame
from training.registry.models import Evaluation
from training.registry.scores import Score, is_worse
from training.snapshots.materials import MATERIALS
from training.snapshots.models import Part
from vision.kinds.roles import Material


@dataclass(frozen=True)
class Cell:
    score: Score | None
    is_best: bool


@dataclass(frozen=True)
class Line:
    score: Score  # of any of the models, for its title and direction
    cells: list[Cell]


def on_one_test_set(evaluations: Sequence[Evaluation]) -> bool:
    return len({one.test_key for one in evaluations}) == 1


def score_lines(evaluations: Sequence[Evaluation]) -> list[Line]:
    """Only scores on the same items, none of which the model trained on, are ranked."""
    comparable = on_one_test_set(evaluations)
    by_key = [{score["key"]: score for score in one.scores} for one in evaluations]
    lines = []
    for key, sample in {key: score for scores in by_key for key, score in scores.items()}.items():
        scores = [one.get(key) for one in by_key]
        ranked = [
            score if comparable and not one.flagged else None
            for score, one in zip(scores, evaluations, strict=True)
        ]
        rivals = [score for score in ranked if score]
        best = [score is not None and _is_best(score, rivals) for score in ranked]
        lines.append(Line(sample, [Cell(*pair) for pair in zip(scores, best, strict=True)]))
    return lines


def _is_best(score: Score, rivals: list[Score]) -> bool:
    return any(is_worse(rival, score) for rival in rivals) and not any(
        is_worse(score, rival) for rival in rivals
    )


def plots(evaluations: Sequence[Evaluation]) -> list[dict[str, str]]:
    """Each curve, with a line for each model that has it, in the form that plot.js takes."""
    merged: dict[str, dict[str, Any]] = {}
    for place, one in enumerate(evaluations):
        for curve in one.details["curves"]:
            plot = merged.setdefault(curve["key"], {name: curve[name] for name in ("title", "x", "y")})
            line = {"name": one.model.name, "points": curve["points"], "colour": place}
            plot.setdefault("series", []).append(line)
    for plot in merged.values():
        for axis, name in enumerate(("x_range", "y_range")):
            if all(0 <= (point[axis] or 0) <= 1 for line in plot["series"] for point in line["points"]):
                plot[name] = [0, 1]
    return [{"title": plot["title"], "data": json.dumps(plot)} for plot in merged.values()]


def leaderboard(evaluation: Evaluation) -> list[Evaluation]:
    """All that were scored on its test set, the best first and the flagged last."""
    others = Evaluation.objects.current().for_listing().filter(test_key=evaluation.test_key)
    deciding = next(iter(evaluation.deciding_scores), None)
    if deciding is None:
        return list(others)
    key, sign = deciding["key"], -1 if deciding["better"] == "higher" else 1
    return sorted(
        others, key=lambda one: (bool(one.flagged), key not in one.values, sign * one.values.get(key, 0))
    )


def gallery(evaluation: Evaluation) -> list[dict[str, Any]]:
    cases = evaluation.details["cases"]
    ids = [case["item"] for case in cases]
    tested = evaluation.snapshot.entries.filter(part=Part.TEST, source_id__in=ids).defer("packed_label")
    entries = {entry.source_id: entry for entry in tested}
    of_frames = MATERIALS[Material(evaluation.snapshot.material)].holds == "frames"
    frames = Frame.objects.only("pk").in_bulk(ids) if of_frames else {}
    flagged = {item["id"] for item in evaluation.flagged_items}
    return [
        {
            **case,
            "name": entries[item].name,
            "file_url": entries[item].file and reverse("registry:api_item_file", args=[evaluation.pk, item]),
            "editor_url": frames[item].get_absolute_url() if item in frames else "",
            "flagged": item in flagged,
        }
        for item, case in zip(ids, cases, strict=True)
    ]
