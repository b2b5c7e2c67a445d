"""Floor areas, from a rectangle of known size that lies on the floor."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from footage.geometry import Point, area_fault, area_of, turn

MIN_SIDE_M, MAX_SIDE_M = 0.2, 500
MIN_AREA_M2, MAX_AREA_M2 = 0.5, 100_000
MIN_CORNER_SINE = 0.05  # about 3 degrees

Ground = Mapping[str, Any]  # points, width_m (from the first to the second) and length_m (on to the third)


def ground_fault(ground: Ground) -> str | None:
    points = ground["points"]
    if len(points) != 4:
        return "needs exactly four points"
    if fault := area_fault(points):
        return fault
    corners = [(points[n - 1], points[n], points[(n + 1) % 4]) for n in range(4)]
    sines = [turn(a, b, c) / (math.dist(a, b) * math.dist(b, c) or 1) for a, b, c in corners]
    if min(map(abs, sines)) < MIN_CORNER_SINE:
        return "has three points almost in a line"
    if min(sines) * max(sines) < 0:
        return "has a corner that points inwards, which no rectangle has from any side"
    if not all(MIN_SIDE_M <= (ground.get(side) or 0) <= MAX_SIDE_M for side in ("width_m", "length_m")):
        return f"needs its width and length, each from {MIN_SIDE_M} to {MAX_SIDE_M} metres"
    return None


def floor_area(points: Sequence[Point], ground: Ground) -> float | None:
    """In square metres. None for an outline that reaches the floor's horizon."""
    import numpy as np

    def from_basis(corners: Sequence[Point]) -> np.ndarray:
        *three, fourth = ([*corner, 1] for corner in corners)
        return np.transpose(three) * np.linalg.solve(np.transpose(three), fourth)

    width, length = ground["width_m"], ground["length_m"]
    metres = from_basis([(0, 0), (width, 0), (width, length), (0, length)])
    x, y, depth = metres @ np.linalg.solve(
        from_basis(ground["points"]), np.c_[points, np.ones(len(points))].T
    )
    if depth.min() <= 0:
        return None
    area = area_of(np.c_[x / depth, y / depth].tolist())
    return round(area, 2) if area <= MAX_AREA_M2 else None
