"""The default count: sure bodies, plus what the density map holds beyond them."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Floats, Indices, Size
from vision.boxes import BODY, Boxes, head_heights, heads_of, sizes
from vision.counting.density import grid_of, head_points

SURE_SCORE = 0.4
CERTAIN_SCORE = 0.55  # a body under this counts only if the density map has some of a head at its top
SOME_HEAD = 0.1
BLOB_CELLS = 5
BLOB_PEOPLE = (0.15, 0.45)  # in a sparse view, a blob that holds less than this range is noise
CROWD_PEOPLE = (8.0, 20.0)  # over this range of counts, the density map takes over from the boxes
NO_BODY = -1


@dataclass(frozen=True)
class Counted:
    """The people in one picture. The weights sum to the count, which need not be whole."""

    heads_xy: Floats
    weights: Floats
    bodies: Indices  # each one's row in the boxes, or NO_BODY

    @property
    def count(self) -> float:
        return float(self.weights.sum())


def _ramp(value: Floats | float, ends: tuple[float, float]) -> Floats:
    return np.clip((np.asarray(value) - ends[0]) / (ends[1] - ends[0]), 0, 1)


def _claim(density: Floats, boxes: Boxes, size: Size) -> tuple[Indices, Floats, Floats]:
    """Takes up to one person's worth of density from the top of each sure body.

    Gives the rows of those bodies, their heads, and the rest of the map.
    """
    rows = np.flatnonzero((boxes.part == BODY) & (boxes.score >= SURE_SCORE))
    xyxy, kept = boxes.xyxy[rows], boxes.score[rows] >= CERTAIN_SCORE
    left, cell = density.copy(), np.divide(size, grid_of(density))
    width, head = sizes(xyxy)[:, 0], head_heights(xyxy)
    heads = heads_of(BODY, xyxy)
    reach = np.stack([width * 0.35, head * 0.7], axis=1) / cell + 1
    windows = np.rint(np.maximum(np.hstack([heads / cell - reach, heads / cell + reach]), 0)).astype(int)
    for number, (x1, y1, x2, y2) in enumerate(windows.tolist()):
        kept[number] |= density[y1:y2, x1:x2].sum() >= SOME_HEAD
        window = left[y1:y2, x1:x2]
        mass = float(window.sum())
        if mass > 3 * SOME_HEAD:
            row, column = divmod(int(window.argmax()), window.shape[1])
            peak = (np.array([x1 + column, y1 + row]) + 0.5) * cell
            heads[number] = (heads[number] + peak) / 2
        window *= 1 - 1 / max(mass, 1)
    return rows[kept], heads[kept], left


def fuse(density: Floats, boxes: Boxes, size: Size) -> Counted:
    sure, heads, left = _claim(density, boxes, size)
    blobs = cv2.boxFilter(left, -1, (BLOB_CELLS, BLOB_CELLS), normalize=False)
    clear = float((left * _ramp(cv2.dilate(blobs, np.ones((3, 3))), BLOB_PEOPLE)).sum())
    sparse = len(sure) + clear
    crowded = float(_ramp(sparse, CROWD_PEOPLE))
    count = (1 - crowded) * sparse + crowded * float(density.sum())
    return _shared(count, sure, heads, left, size)


def share_out(count: float, density: Floats, boxes: Boxes, size: Size) -> Counted:
    return _shared(count, *_claim(density, boxes, size), size)


def _shared(count: float, sure: Indices, heads: Floats, left: Floats, size: Size) -> Counted:
    others = head_points(left, size, max(round(count) - len(sure), int(count - len(sure) > 0.05)))
    weights = np.ones(len(sure) + len(others))
    if len(others):
        weights[len(sure) :] = (count - len(sure)) / len(others)
    elif len(sure):
        weights *= count / len(sure)
    bodies = np.r_[sure, np.full(len(others), NO_BODY)]
    return Counted(
        np.vstack([heads, others]).astype(np.float32), weights.astype(np.float32), bodies.astype(np.int32)
    )
