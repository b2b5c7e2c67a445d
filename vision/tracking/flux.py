"""Counts across a line the people whom no track follows, because they are too small or too packed to box.

Each adds the share of a band around the line that they have just walked, so a whole passage adds one.
"""

import numpy as np

from vision.arrays import Floats, Mask
from vision.boxes import HEADS_TALL, sizes
from vision.tracking.crossings import Line
from vision.tracking.tracker import Track

BAND = 0.4  # body heights on each side of the line
MIN_SPEED = 0.15  # body heights a second across the line; anything slower is swaying, or noise
SAME_HEAD = 0.2  # body heights from where a track's head should be


def untracked(heads_xy: Floats, tracks: list[Track], t: float) -> Mask:
    """Each track accounts for the nearest head, also while out of sight, since it counts if it comes back."""
    free = np.ones(len(heads_xy), bool)
    if tracks and len(heads_xy):
        xyxy = np.array([track.xyxy for track in tracks])
        ahead = np.array([np.multiply(track.velocity, t - track.seen_s) for track in tracks])
        heights = sizes(xyxy)[:, 1:]
        expected = xyxy[:, :2] + ahead + np.hstack([sizes(xyxy)[:, :1] / 2, heights / HEADS_TALL / 2])
        apart = np.linalg.norm(heads_xy[None] - expected[:, None], axis=2) / heights
        free[apart.argmin(axis=1)[apart.min(axis=1) < SAME_HEAD]] = False
    return free


def flux(
    line_px: Line, feet_xy: Floats, velocities: Floats, heights_px: Floats, weights: Floats, step_s: float
) -> tuple[float, float]:
    """People who went in, and out, during this step."""
    start, way = np.array(line_px[:2]), np.subtract(line_px[2:], line_px[:2])
    normal = np.array([way[1], -way[0]]) / np.linalg.norm(way)
    along, across = (feet_xy - start) @ way / (way @ way), (feet_xy - start) @ normal
    speeds, band = velocities @ normal, BAND * heights_px
    passing = (along >= 0) & (along <= 1) & (np.abs(speeds) > MIN_SPEED * heights_px)
    walked = np.clip(across, -band, band) - np.clip(across - speeds * step_s, -band, band)
    shares = (weights * walked / (2 * band))[passing]
    return float(shares[shares > 0].sum()), float(-shares[shares < 0].sum())
