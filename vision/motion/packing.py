"""How tightly a crowd is packed, with its people's own height as the ruler."""

from typing import NamedTuple

import numpy as np

from vision.arrays import Floats

BODY_HEIGHT_M = 1.7
REACH = 0.8  # body heights
MAX_PROBES = 40
THICK = 0.75  # the crowd's density is that which this share of its people stay under


class Packing(NamedTuple):
    per_m2: float
    thick: Floats  # the rows of the people in the denser half of the crowd


def packing(floor_xy: Floats, heights: Floats, weights: Floats) -> Packing:
    """Takes positions as if from above, in the same unit as the heights."""
    if len(weights) < 2:
        return Packing(0.0, np.arange(len(weights)))
    probes = np.arange(0, len(weights), -(-len(weights) // MAX_PROBES))
    across, away = (axis - axis[probes, None] for axis in floor_xy.T)
    near = across**2 + away**2 < (REACH * heights[probes, None]) ** 2
    around = near @ weights - weights[probes]
    order = np.argsort(around, kind="stable")
    per_m2 = around[order[int(THICK * len(order))]] / (np.pi * (REACH * BODY_HEIGHT_M) ** 2)
    return Packing(float(per_m2), np.flatnonzero(near[order[len(order) // 2 :]].any(axis=0)))
