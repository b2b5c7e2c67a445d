"""Between head points and density maps, both ways."""

import cv2
import numpy as np

from vision.arrays import Floats, Size

BLUR_CELLS = 0.8


def density_map(heads_xy: Floats, size: Size, grid: Size) -> Floats:
    """People per cell of a grid laid over the frame. It sums to the number of heads inside the frame."""
    inside = heads_xy[((heads_xy >= 0) & (heads_xy <= size)).all(axis=1)] * np.divide(grid, size)
    columns, rows = (
        np.exp(-0.5 * ((np.arange(cells) + 0.5 - inside[:, [axis]]) / BLUR_CELLS) ** 2).astype(np.float32)
        for axis, cells in enumerate(grid)
    )
    rows, columns = rows / rows.sum(axis=1, keepdims=True), columns / columns.sum(axis=1, keepdims=True)
    return rows.T @ columns


def grid_of(cells: Floats) -> Size:
    return cells.shape[1], cells.shape[0]


def head_points(density: Floats, size: Size, count: int) -> Floats:
    """The map's highest peaks. Each head found is taken off the map, to show any that it hid."""
    heads = np.zeros((0, 2))
    left = density.astype(np.float32)
    near = np.arange(-1, 2)
    while len(heads) < count:
        highest = left.max()
        row, column = np.nonzero(
            (left >= cv2.dilate(left, np.ones((3, 3)))) & (left >= highest - abs(highest) / 2)
        )
        best = np.argsort(-left[row, column], kind="stable")[: count - len(heads)]
        row, column = row[best], column[best]
        patch = np.pad(np.maximum(left, 1e-9), 1)[
            row[:, None, None] + 1 + near[:, None], column[:, None, None] + 1 + near
        ]
        offset = (
            np.stack([patch.sum(axis=1) @ near, patch.sum(axis=2) @ near], axis=1)
            / patch.sum(axis=(1, 2))[:, None]
        )
        found = (np.stack([column, row], axis=1) + 0.5 + offset) * np.divide(size, grid_of(density))
        heads = np.vstack([heads, found])
        left = left - density_map(found, size, grid_of(density))
    return heads
