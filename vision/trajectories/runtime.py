"""The flow classifier: a map of how far inside each place of the picture is. A path that climbs it is in.

So a trajectory walked backwards has the other class, and a few marks teach both.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.arrays import Floats
from vision.errors import BadInput
from vision.tracking.crossings import Direction
from vision.trajectories.trajectory import Filter, Trajectory

FILE = "flow.json"
GRID = 6
BUMP_WIDTH = 0.2  # as a share of the frame
BUMP_HEIGHT = 0.15  # low, so that a plain slope is preferred wherever it explains the marks
FEATURES = 2 + GRID**2


def features(trajectory: Trajectory) -> Floats:
    """What a slope each way, and each bump of a grid, gains from its start to its end, for its length."""
    ends = trajectory.feet_xy[[0, -1]]
    apart = (ends / [trajectory.aspect, 1])[..., None] - np.linspace(0, 1, GRID)
    across, down = np.exp(-0.5 * (apart / BUMP_WIDTH) ** 2).transpose(1, 0, 2)
    start, end = np.hstack([ends, BUMP_HEIGHT * (down[:, :, None] * across[:, None]).reshape(2, -1)])
    return (end - start) / max(trajectory.distance, 1e-6)


@dataclass(frozen=True)
class FlowClassifier:
    filter: Filter
    weights: Floats

    def chance_in(self, trajectory: Trajectory) -> float:
        return float(0.5 + np.tanh(features(trajectory) @ self.weights / 2) / 2)

    def direction(self, trajectory: Trajectory) -> Direction | None:
        """None for a trajectory that the filter drops."""
        if not self.filter.keeps(trajectory):
            return None
        return "in" if self.chance_in(trajectory) >= 0.5 else "out"

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps({**self.filter._asdict(), "weights": self.weights.tolist()}))


def load(folder: Path) -> FlowClassifier:
    try:
        saved = json.loads((folder / FILE).read_bytes())
        limits = [float(saved[name]) for name in Filter._fields]
        weights = np.array(saved["weights"], float).reshape(FEATURES)
    except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise BadInput(f"The model's {FILE} is missing or damaged.") from None
    if not np.isfinite([*limits, *weights]).all():
        raise BadInput(f"The model's {FILE} holds a number that is not finite.")
    return FlowClassifier(Filter(*limits), weights)
