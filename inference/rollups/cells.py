"""A stretch of time with its count of people, which the timeline draws as one patch of colour."""

import struct
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from inference import tables

# The same bytes, for writing and for reading with NumPy. Only cells of whole minutes are packed.
PACKED = struct.Struct("<2q4f")
PACKED_FIELDS = "<i8,<i8,<f4,<f4,<f4,<f4"
NO_LOAD = -1.0  # Analyses of the first release did not work it out. Any known load is higher.


class Cell(NamedTuple):
    start: float  # Seconds since 1970.
    end: float
    seconds: float  # How much of it has data.
    mean: float
    peak: float
    load: float  # The highest crowd level, where 1 is the limit.


def cell_of(summary: tables.Summary, start: float, end: float) -> Cell:
    samples, added, peak = summary["count"]
    load = summary["load"][2] if "load" in summary else NO_LOAD
    return Cell(start, end, min(summary["seconds"][1], end - start), added / samples, peak, load)


def joined(cells: Sequence[Cell]) -> Cell:
    starts, ends, seconds, means, peaks, loads = zip(*cells, strict=True)
    mean = fmean(means, seconds if any(seconds) else None)
    return Cell(starts[0], ends[-1], sum(seconds), mean, max(peaks), max(loads))


def pack(cells: Sequence[Cell]) -> bytes:
    return b"".join(PACKED.pack(int(start), int(end), *figures) for start, end, *figures in cells)
