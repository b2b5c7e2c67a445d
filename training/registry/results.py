"""An evaluation in words."""

from collections.abc import Iterator

from training.registry.models import Evaluation
from training.registry.scores import written
from training.snapshots.materials import MATERIALS
from vision.kinds.roles import Material

NAMES_SHOWN = 5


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
