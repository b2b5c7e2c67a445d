"""Reads the velocities of people, and of the background, from a flow field."""

import cv2
import numpy as np

from vision.arrays import Floats, Size
from vision.boxes import sizes

TORSO_POINTS = np.array([[x, y] for x in (0.35, 0.5, 0.65) for y in (0.2, 0.35, 0.5)])  # shares of a box
BACKGROUND_GRID = (22, 18)
MIN_BACKGROUND_SHARE = 0.2


def at_points(field: Floats, points_xy: Floats, size: Size) -> Floats:
    height, width = field.shape[:2]
    cells = np.clip((points_xy * [width / size[0], height / size[1]]).astype(int), 0, [width - 1, height - 1])
    return field[cells[..., 1], cells[..., 0]]


def of_boxes(field: Floats, xyxy: Floats, size: Size) -> Floats:
    """The median over the upper middle of each box, since legs swing and the corners are background."""
    points = xyxy[:, None, :2] + sizes(xyxy)[:, None] * TORSO_POINTS
    return np.sort(at_points(field, points, size), axis=1)[:, len(TORSO_POINTS) // 2]


def of_background(field: Floats, density: Floats) -> tuple[float, float]:
    """The median away from any head. Where a crowd fills the view, the camera is taken to be still."""
    heads = cv2.resize(density, BACKGROUND_GRID, interpolation=cv2.INTER_AREA)
    clear = cv2.dilate(heads, np.ones((4, 1)), anchor=(0, 3)) < 0.005  # bodies hang below their heads
    if clear.mean() < MIN_BACKGROUND_SHARE:
        return 0.0, 0.0
    x, y = np.median(cv2.resize(field, BACKGROUND_GRID, interpolation=cv2.INTER_NEAREST)[clear], axis=0)
    return float(x), float(y)
