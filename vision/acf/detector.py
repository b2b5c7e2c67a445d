"""The detector of one part: its window, trees, box refinement and calibration, and their file."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.acf.channels import Pyramid
from vision.acf.forest import Forest, scan
from vision.acf.windows import Window, scale_for, shifted
from vision.arrays import Floats, Indices
from vision.boxes import Boxes, areas, overlaps

MAX_CANDIDATES = 6000
SAME_BOX_IOU = 0.4
INSIDE_SHARE = 0.8  # a weaker box with this much of the smaller one shared is of the same person
VOTING_IOU = 0.6
VOTING_SCORE = 20.0  # a box this far under the best has a third of its say
MAX_TREES, MAX_DEPTH = 8192, 5
ASPECTS = (0.2, 2.0)
MAX_SCALE = 2.5


def candidates(forest: Forest, window: Window, pyramid: Pyramid) -> tuple[Indices, Floats]:
    """The places that pass the cascade, and their scores, the best first."""
    found, scored = [np.zeros((0, 3), int)], [np.zeros(0, np.float32)]
    for number in window.room(pyramid):
        rows, columns, scores = scan(forest, pyramid[number].cells, window.shape)
        found.append(np.column_stack([np.full(len(rows), number), rows, columns]))
        scored.append(scores)
    scores = np.concatenate(scored)
    best = np.arange(len(scores))
    if len(best) > MAX_CANDIDATES:
        best = np.argpartition(-scores, MAX_CANDIDATES)[:MAX_CANDIDATES]
    best = best[np.argsort(-scores[best], kind="stable")]
    return np.vstack(found)[best], scores[best]


def suppress(xyxy: Floats, scores: Floats) -> tuple[Indices, Floats]:
    """Of boxes sorted best first: the rows that stand, and each one's mean with those that agree with it."""
    left, area = np.arange(len(xyxy)), areas(xyxy)
    kept, voted = [], []
    while len(left):
        best, rest, rest_area = left[0], xyxy[left], area[left]
        shared = overlaps(rest[:1], rest)[0]
        iou = shared / (area[best] + rest_area - shared)
        votes = (iou >= VOTING_IOU) * np.exp((scores[left] - scores[best]) / VOTING_SCORE)
        kept.append(best)
        voted.append(votes @ rest / votes.sum())
        left = left[(iou < SAME_BOX_IOU) & (shared < INSIDE_SHARE * np.minimum(area[best], rest_area))]
    return np.array(kept, int), np.reshape(voted, (-1, 4))


@dataclass(frozen=True)
class Detector:
    window: Window
    forest: Forest
    refinement: Floats  # (features + 1) x 4: a linear model of a window's shifts, with its constant last
    calibration: Floats  # the slope and constant from the trees' score to the log odds of a right box

    def raw(self, pyramid: Pyramid, least: float = -np.inf) -> Boxes:
        """Boxes in the pyramid's picture, the best first, with the trees' own scores."""
        places, scores = candidates(self.forest, self.window, pyramid)
        places, scores = places[scores >= least], scores[scores >= least]
        features = self.window.features(pyramid, places).astype(np.float32)
        shifts = features @ self.refinement[:-1] + self.refinement[-1]
        kept, xyxy = suppress(shifted(self.window.boxes(pyramid, places), shifts), scores)
        xyxy = np.clip(xyxy, 0, np.tile(pyramid.size, 2))
        return Boxes(xyxy, scores[kept], np.full(len(kept), self.window.part, np.uint8))[areas(xyxy) > 0]

    def detect(self, pyramid: Pyramid, min_score: float) -> Boxes:
        slope, constant = self.calibration.tolist()
        found = self.raw(
            pyramid, (np.log(max(min_score, 1e-9) / max(1 - min_score, 1e-9)) - constant) / slope
        )
        return Boxes(found.xyxy, 0.5 + np.tanh((slope * found.score + constant) / 2) / 2, found.part)

    def arrays(self) -> dict[str, Floats]:
        return {
            "window": np.array([self.window.aspect, self.window.smallest_px]),
            "refinement": self.refinement,
            "calibration": self.calibration,
            **self.forest._asdict(),
        }

    @classmethod
    def from_arrays(cls, part: int, arrays: dict[str, Floats]) -> Self:
        """Raises ValueError or KeyError unless they are sound, since compiled code checks no index."""
        trees, nodes = arrays["features"].shape
        aspect, smallest_px = _checked(arrays, "window", np.float64, 2).tolist()
        if not (ASPECTS[0] <= aspect <= ASPECTS[1] and scale_for(part, 1) / MAX_SCALE <= smallest_px <= 1000):
            raise ValueError("its window is out of range")
        if not (0 < trees <= MAX_TREES and nodes + 1 in [2 << depth for depth in range(MAX_DEPTH)]):
            raise ValueError("its trees are too many, too deep or not complete")
        window = Window(part, aspect, smallest_px)
        forest = Forest(
            _checked(arrays, "features", np.int32, trees, nodes),
            _checked(arrays, "thresholds", np.uint8, trees, nodes),
            _checked(arrays, "leaves", np.float32, trees, nodes + 1),
            _checked(arrays, "floors", np.float32, trees),
        )
        if not 0 <= forest.features.min() <= forest.features.max() < window.feature_count:
            raise ValueError("a tree reads outside its window")
        calibration = _checked(arrays, "calibration", np.float64, 2)
        if calibration[0] <= 0:
            raise ValueError("its calibration does not rise")
        refinement = _checked(arrays, "refinement", np.float32, window.feature_count + 1, 4)
        return cls(window, forest, refinement, calibration)


def _checked(arrays: dict[str, Floats], name: str, dtype: type, *shape: int) -> Floats:
    array = arrays[name]
    if array.dtype != dtype or array.shape != shape or not (np.abs(array) < 1e6).all():
        raise ValueError(f"the array “{name}” has the wrong type, shape or range")
    return array
