"""The velocities of people, and of the background, by Lucas-Kanade optical flow.

A few points on each person cost a tenth of a dense field, and do not blur a runner into the floor.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from vision.arrays import Floats, Image, Size
from vision.boxes import sizes

WINDOW_PX = 8
PYRAMID_LEVELS = 3
MAX_MISMATCH = 35  # mean grey levels; a point that matches worse was lost, to a cut or a flash perhaps
TORSO_POINTS = np.array([[0.5, 0.15], [0.5, 0.3], [0.5, 0.45]])  # shares of a box; legs swing, so not those
BACKGROUND_GRID = (8, 6)
MIN_BACKGROUND_SHARE = 0.2


def velocities(greys: Sequence[Image], seconds: float, points_xy: Floats, size: Size) -> Floats:
    """How fast points of the last picture have moved since the first, in a frame of this size. NaN if lost.

    Each point is followed back through the pictures between, since a runner outruns a single step.
    """
    scale = np.divide(greys[0].shape[::-1], size)
    now = (points_xy * scale).astype(np.float32)
    earlier: Floats = now
    lost = np.full(len(now), len(greys) < 2)
    for after, before in pairwise(reversed(greys)):
        earlier, found, mismatch = cv2.calcOpticalFlowPyrLK(
            after,
            before,
            earlier,
            np.empty_like(earlier),
            winSize=(WINDOW_PX, WINDOW_PX),
            maxLevel=PYRAMID_LEVELS - 1,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03),
        )
        lost |= ~((found.ravel() == 1) & (mismatch.ravel() < MAX_MISMATCH))
    return np.where(lost[:, None], np.nan, now - earlier) / scale / max(seconds, 1e-6)


def torso_points(xyxy: Floats) -> Floats:
    return (xyxy[:, None, :2] + sizes(xyxy)[:, None] * TORSO_POINTS).reshape(-1, 2)


def background_points(density: Floats, size: Size) -> Floats:
    """A grid of points away from any head, or none where a crowd fills the view."""
    heads = cv2.resize(density, BACKGROUND_GRID, interpolation=cv2.INTER_AREA)
    clear = cv2.dilate(heads, np.ones((2, 1)), anchor=(0, 1)) < 0.004  # bodies hang below their heads
    row, column = np.nonzero(clear & (clear.mean() >= MIN_BACKGROUND_SHARE))
    return (np.stack([column, row], axis=1) + 0.5) * np.divide(size, BACKGROUND_GRID)


def medians(groups: Floats) -> Floats:
    """The median of each group's velocities (groups x points x 2) that are not lost. NaN if all are."""
    if not groups.size:
        return np.full((len(groups), 2), np.nan)
    ordered, kept = np.sort(groups, axis=1), (~np.isnan(groups[..., 0])).sum(axis=1)
    rows = np.arange(len(groups))
    return (ordered[rows, (kept - 1) // 2] + ordered[rows, kept // 2]) / 2
