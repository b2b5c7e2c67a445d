"""A recording's charts, in tiles of a fixed length, so that no request grows with the recording."""

from collections.abc import Callable
from typing import Any

from inference import tables
from inference.models import CHUNK_S, Analysis

# Level 0 has a row for each sample, and level 1 a row for each chunk.
TILE_S = (600, 3 * 3600)
SCORES = ("fight", "dispersal", "load")  # A mean would hide the moment that matters.


def tile(analysis: Analysis, level: int, index: int) -> dict[str, list[Any]]:
    """Columns by name. A column that some chunks lack, while a new line is applied, is null there."""
    length = TILE_S[level] // CHUNK_S
    first = min(index * length, analysis.perceived_chunks)
    chunks = analysis.chunks.filter(index__gte=first, index__lt=first + length, table__isnull=False)
    parts: list[dict[str, list[Any]]]
    if level == 0:
        parts = [tables.unpack(packed) for packed in chunks.values_list("table", flat=True) if packed]
    else:
        parts = [_row_for(summary) for summary in chunks.values_list("summary", flat=True) if summary]
    names = filter(is_charted, {"t"}.union(*parts))
    return {
        name: [value for part in parts for value in part.get(name, [None] * len(part["t"]))] for name in names
    }


def is_charted(column: str) -> bool:
    """The others hold seconds, for adding up."""
    return not (column == "seconds" or column.startswith("fruin_") or column.partition(":")[0].endswith("_s"))


def _over_chunk(column: str) -> Callable[[tables.Summary, str], float | None]:
    if column.startswith(("in:", "out:", "flow_")):
        return tables.total
    return tables.peak if column in SCORES else tables.mean


def _row_for(summary: tables.Summary) -> dict[str, list[Any]]:
    row = {name: [_over_chunk(name)(summary, name)] for name in summary}
    return row | {"peak": [tables.peak(summary, "count")]}
