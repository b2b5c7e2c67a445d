"""How tall a person is at each height of the picture, learned from the bodies that pass."""

import math
from dataclasses import dataclass, field

import numpy as np

from vision.arrays import Floats

MEMORY_S = 120.0
UNSEEN_HEIGHT = 0.08  # of the frame; people whom the detector has never boxed are at most about this tall
FOCAL_LENGTH = 1.8  # in frame heights, of a typical lens
MAX_FORESHORTENING = 2.0


@dataclass
class Perspective:
    """A running least-squares line of body height against the head's row, both in shares of the frame."""

    sums: list[float] = field(default_factory=lambda: [0.0] * 5)  # of 1, row, row², height, row x height

    def learn(self, rows: Floats, heights: Floats, step_s: float) -> None:
        keep = math.exp(-step_s / MEMORY_S) if len(rows) else 1.0
        new = [len(rows), rows.sum(), rows @ rows, heights.sum(), rows @ heights]
        self.sums = [old * keep + float(added) for old, added in zip(self.sums, new, strict=True)]

    def heights(self, rows: Floats) -> Floats:
        row, height, slope = self._line()
        return np.maximum(height + slope * (rows - row), height / 3)

    def foreshortening(self, heights: Floats) -> Floats:
        """How much longer a step towards the camera is than it looks, for people of these heights."""
        return np.clip(self._line()[2] * FOCAL_LENGTH / heights, 1, MAX_FORESHORTENING)

    def _line(self) -> tuple[float, float, float]:
        if not self.sums[0]:
            return 0.5, UNSEEN_HEIGHT, 0.0
        _, row, row_squared, height, product = (total / self.sums[0] for total in self.sums)
        return row, height, max((product - row * height) / (row_squared - row**2 + 1e-3), 0)
