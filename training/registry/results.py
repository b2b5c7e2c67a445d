"""An evaluation as the command prints it and the API sends it."""

from collections.abc import Iterator
from typing import Any

from training.registry.models import Evaluation
from training.registry.scores import written
from training.snapshots.materials import MATERIALS
from vision.kinds.roles import Material

NAMES_SHOWN = 5


def result_of(evaluation: Evaluation) -> dict[str, Any]:
    model = evaluation.model
    return {
        "id": evaluation.pk,
        "model": model.name,
        "kind": model.kind,
        "version": evaluation.version,
        "datasets": [dataset["name"] for dataset in evaluation.snapshot.datasets],
        "test_set": evaluation.test_set,
        "test_key": evaluation.test_key,
        "items": evaluation.size,
        "flagged": evaluation.flagged,
        "flagged_items": evaluation.flagged_items,
        "scores": evaluation.values,
        **{part: evaluation.details[part] for part in ("tables", "curves", "facts")},
        "worst": [{"id": case["item"], "text": case["text"]} for case in evaluation.details["cases"]],
        "url": evaluation.get_absolute_url(),
    }


def amount(evaluation: Evaluation, count: int) -> str:
    return MATERIALS[Material(evaluation.snapshot.material)].amount(count)


def readable(evaluation: Evaluation) -> Iterator[str]:
    yield f"{evaluation.model} on {evaluation.test_set} ({amount(evaluation, evaluation.size)})"
    if evaluation.flagged:
        names = ", ".join(item["name"] for item in evaluation.flagged_items[:NAMES_SHOWN])
        yield (
            f"Flagged: it or an ancestor trained on {evaluation.flagged:,} of these, such as {names}."
            " That flatters its scores; --unseen leaves them out."
        )
    yield ""
    yield from _aligned([[score["title"], written(score)] for score in evaluation.scores])
    for table in evaluation.details["tables"]:
        yield f"\n{table['title']}"
        yield from _aligned([table["columns"], *([cell_text(cell) for cell in row] for row in table["rows"])])


def cell_text(cell: str | float | None) -> str:
    if isinstance(cell, float):
        return f"{round(cell, 3):,g}"
    return "" if cell is None else str(cell)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])
