"""A stretch of time with its count of people, which the timeline draws as one patch of colour."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from inference import tables

# The same bytes, for writing and for reading with NumPy. Only cells of whole minutes are packed.
PACKED = struct.Struct("<2q3f")
PACKED_FIELDS = [("start", "<i8"), ("end", "<i8"), ("seconds", "<f4"), ("mean", "<f4"), ("peak", "<f4")]


class Cell(NamedTuple):
    start: float  # Seconds since 1970.
    end: float
    seconds: float  # How much of it has a count.
    mean: float
    peak: float


def cell_of(summary: tables.Summary, start: float, end: float) -> Cell | None:
    """None where nobody could be counted, which is not the same as a count of nobody."""
    if "count" not in summary:
        return None
    (counted, added, peak), (samples, seconds, _) = summary["count"], summary["seconds"]
    return Cell(start, end, min(seconds * counted / samples, end - start), added / counted, peak)


def joined(cells: Sequence[Cell]) -> Cell:
    seconds = sum(cell.seconds for cell in cells)
    mean = sum(cell.mean * cell.seconds for cell in cells) / seconds if seconds else cells[0].mean
    return Cell(cells[0].start, cells[-1].end, seconds, mean, max(cell.peak for cell in cells))


def pack(cells: Sequence[Cell]) -> bytes:
    return b"".join(PACKED.pack(int(start), int(end), *figures) for start, end, *figures in cells)
