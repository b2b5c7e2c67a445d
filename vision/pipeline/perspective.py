"""How tall a person is at each height of the picture, learned from the bodies that pass."""

import math
from dataclasses import dataclass, field

import numpy as np

from vision.arrays import Floats

MEMORY_S = 120.0
UNSEEN_HEIGHT = 0.08  # of the frame; people whom the detector has never boxed are at most about this tall
TYPICAL_SLOPE = 0.2  # that of a camera 8 m up; it holds while all the people stand on much the same row
TYPICAL_WEIGHT = 2e-3


@dataclass
class Perspective:
    """A running least-squares line of body height against the head's row, both in shares of the frame."""

    sums: list[float] = field(default_factory=lambda: [0.0] * 5)  # of 1, row, row², height, row x height

    def learn(self, rows: Floats, heights: Floats, step_s: float) -> None:
        keep = math.exp(-step_s / MEMORY_S) if len(rows) else 1.0
        new = [len(rows), rows.sum(), rows @ rows, heights.sum(), rows @ heights]
        self.sums = [old * keep + float(added) for old, added in zip(self.sums, new, strict=True)]

    def heights(self, rows: Floats) -> Floats:
        if not self.sums[0]:
            return np.full(len(rows), UNSEEN_HEIGHT)
        _, row, row_squared, height, product = (total / self.sums[0] for total in self.sums)
        covariance, variance = product - row * height, row_squared - row**2
        slope = max((covariance + TYPICAL_WEIGHT * TYPICAL_SLOPE) / (variance + TYPICAL_WEIGHT), 0)
        return np.maximum(height + slope * (rows - row), height / 2)
