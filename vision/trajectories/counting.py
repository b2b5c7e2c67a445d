"""Follows tracks until they end, and counts each one's trajectory as in or out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vision.arrays import Size
from vision.tracking.crossings import Crossing
from vision.tracking.tracker import LOST_AFTER_S
from vision.trajectories.runtime import FlowClassifier
from vision.trajectories.trajectory import Trajectory

FLOW_LINE = 0  # no drawn line has this id
STEP_S = 0.5
MAX_POINTS = 64

Tracks = Iterable[tuple[int, Sequence[float]]]


@dataclass
class FlowCounter:
    """Plain numbers only, so that it can be saved as JSON. It holds MAX_POINTS for each person in view."""

    paths: dict[str, list[list[float]]] = field(default_factory=dict)
    aspect: float = 1.0
    last_s: float = 0.0

    def follow(self, t: float, tracks: Tracks, size: Size) -> dict[int, Trajectory]:
        """Takes the id and box of each track that is seen now, and gives those that have ended."""
        ended = self.end(t - LOST_AFTER_S if t >= self.last_s else math.inf)
        width, height = size
        self.aspect, self.last_s = width / height, t
        for track, (x1, y1, x2, y2) in tracks:
            path = self.paths.setdefault(str(track), [])
            # The last point is always the latest, and stays only if it is a step on from the one before.
            if len(path) > 1 and path[-1][0] - path[-2][0] < STEP_S:
                path.pop()
            if len(path) >= MAX_POINTS:
                del path[1::2]
            shares = (x1 + x2) / 2 / width, y2 / height, (y2 - y1) / height
            path.append([t, *(round(share, 4) for share in shares)])
        return ended

    def end(self, before_s: float = math.inf) -> dict[int, Trajectory]:
        gone = [track for track, path in self.paths.items() if path[-1][0] < before_s]
        return {int(track): Trajectory(self.paths.pop(track), self.aspect) for track in gone}

    def step(self, t: float, tracks: Tracks, size: Size, classifier: FlowClassifier) -> list[Crossing]:
        return self._counted(self.follow(t, tracks, size), classifier)

    def finish(self, classifier: FlowClassifier) -> list[Crossing]:
        return self._counted(self.end(), classifier)

    def _counted(self, ended: dict[int, Trajectory], classifier: FlowClassifier) -> list[Crossing]:
        ways = {track: classifier.direction(trajectory) for track, trajectory in ended.items()}
        return [Crossing(FLOW_LINE, way, self.last_s, track) for track, way in ways.items() if way]
