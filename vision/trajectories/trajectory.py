"""The path of one tracked person, and the filter that drops those which say nothing about flow."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from vision.arrays import Floats
from vision.tracking.crossings import Direction, Line


@dataclass(frozen=True)
class Trajectory:
    points: list[
        list[float]
    ]  # seconds, then the feet's x and y and the body's height, in shares of the frame
    aspect: float  # the frame's width over its height

    @classmethod
    def from_label(cls, label: dict[str, Any]) -> Self:
        return cls(label["points"], label["aspect"])

    def label(self, direction: str) -> dict[str, Any]:
        """The label of its item in a snapshot."""
        return {"points": self.points, "aspect": self.aspect, "direction": direction}

    @property
    def seconds(self) -> float:
        return self.points[-1][0] - self.points[0][0]

    @cached_property
    def feet_xy(self) -> Floats:
        """In heights of the frame, so that distances are the same both ways."""
        return np.array(self.points)[:, 1:3] * [self.aspect, 1]

    @property
    def distance(self) -> float:
        return float(np.linalg.norm(self.feet_xy[-1] - self.feet_xy[0]))

    @property
    def body_heights(self) -> float:
        """How far it ends from where it began."""
        return self.distance / max(float(np.median([point[3] for point in self.points])), 1e-3)

    @property
    def straightness(self) -> float:
        return self.distance / max(float(np.linalg.norm(np.diff(self.feet_xy, axis=0), axis=1).sum()), 1e-9)

    def across(self, line: Line) -> Direction | None:
        """Which way it passes through a line given in shares. Going over and back again is neither."""
        start, (dx, dy) = np.array(line[:2]), np.subtract(line[2:], line[:2])
        x, y = (np.array(self.points)[:, 1:3] - start).T
        side, along = x * dy - y * dx, (x * dx + y * dy) / (dx**2 + dy**2)
        at = np.flatnonzero((side[:-1] < 0) != (side[1:] < 0))
        met = along[at] + (along[at + 1] - along[at]) * side[at] / (side[at] - side[at + 1])
        net = np.where(side[at] < 0, 1, -1)[(met >= 0) & (met <= 1)].sum()
        return "in" if net > 0 else "out" if net < 0 else None


class Filter(NamedTuple):
    min_seconds: float = 1.0
    min_body_heights: float = 1.0
    min_straightness: float = 0.25

    def keeps(self, trajectory: Trajectory) -> bool:
        return (
            trajectory.seconds >= self.min_seconds
            and trajectory.body_heights >= self.min_body_heights
            and trajectory.straightness >= self.min_straightness
        )
